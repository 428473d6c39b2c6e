package io.wadi.lake.landing;

import io.wadi.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells a standby that an instance has died, long before its next file is due. The standby calls by
 * creating a file with that instance's name, and the instance answers by deleting it; so one that
 * runs alone writes nothing. A wrong verdict costs only a second reading. All lanes share this.
 */
final class RollCall {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** The version tells the call from a later one, which another standby may have made. */
  private record Call(String version, Instant made, Instant lastSeen) {}

  private final String self = UUID.randomUUID().toString();
  private final Store store;
  private final String folder;
  private final InstantSource clock;
  private final Map<String, Call> calls = new HashMap<>();
  private final AtomicLong answered = new AtomicLong();
  private Instant nextAnswer = Instant.MIN;

  RollCall(Store store, String folder, InstantSource clock) {
    this.store = store;
    this.folder = folder;
    this.clock = clock;
  }

  String self() {
    return self;
  }

  /** To be called often by an instance that is at work. Returns how many calls it has had. */
  long answer() {
    if (isTimeToAnswer() && store.find(folder + self).isPresent()) {
      store.delete(folder + self);
      answered.incrementAndGet();
    }
    return answered.get();
  }

  /** False if an earlier call is still waiting for its answer. */
  boolean call(String instance) {
    return store.create(folder + instance, new byte[0]);
  }

  private synchronized boolean isTimeToAnswer() {
    Instant now = clock.instant();
    if (now.isBefore(nextAnswer)) {
      return false;
    }
    nextAnswer = now.plus(BETWEEN_LOOKS);
    return true;
  }

  /** Keeps calling the instance, and says whether it has stopped answering. */
  boolean isSilent(String instance) {
    synchronized (calls) {
      Instant now = clock.instant();
      Call call = calls.get(instance);
      if (call == null || !now.isBefore(call.lastSeen().plus(BETWEEN_LOOKS))) {
        boolean isNew = call(instance);
        String version = store.find(folder + instance).map(Store.Entry::version).orElse("");
        call =
            new Call(
                version,
                !isNew && call != null && call.version().equals(version) ? call.made() : now,
                now);
        calls.put(instance, call);
      }
      return !call.lastSeen().isBefore(call.made().plus(PATIENCE));
    }
  }
}

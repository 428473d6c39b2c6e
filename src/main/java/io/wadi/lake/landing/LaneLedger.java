package io.wadi.lake.landing;

import io.wadi.store.Draft;
import io.wadi.store.Ledger;
import io.wadi.store.Manifest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A lane's manifests. Anyone may try for the next. One who loses stands by for as long as the
 * winner goes on publishing and answers calls, only so that the source is not read twice.
 */
final class LaneLedger {
  /** How long a winner may take to publish a file after closing it. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

  private final Ledger<Landed> ledger;
  private final RollCall rollCall;
  private final Semaphore publishing;
  private final Duration interval;
  private final InstantSource clock;
  private long newest;
  private boolean hasRival;
  private @Nullable String rival;
  private Instant nextLook = Instant.MIN;
  private Instant rivalSeenAt = Instant.MIN;

  LaneLedger(
      Ledger<Landed> ledger,
      RollCall rollCall,
      Semaphore publishing,
      Duration interval,
      InstantSource clock) {
    this.ledger = ledger;
    this.rollCall = rollCall;
    this.publishing = publishing;
    this.interval = interval;
    this.clock = clock;
  }

  /** What has been landed, with any publication that was cut off finished; empty to stand by. */
  synchronized Optional<Landed> claim() {
    if (hasRival && isRivalAtWork()) {
      return Optional.empty();
    }
    hasRival = false;
    Optional<Manifest<Landed>> latest = inTurn(ledger::latest);
    newest = latest.map(Manifest::number).orElse(0L);
    return Optional.of(latest.map(Manifest::contents).orElse(Landed.NOTHING));
  }

  synchronized boolean isOvertaken() {
    return ledger.count() != newest;
  }

  synchronized Draft<Landed> draft() {
    return ledger.draft(newest + 1);
  }

  synchronized boolean publish(Draft<Landed> draft, Landed contents) {
    if (inTurn(() -> draft.publish(contents))) {
      newest++;
      return true;
    }
    hasRival = true;
    nextLook = Instant.MIN;
    return false;
  }

  private <T> T inTurn(Supplier<T> publication) {
    publishing.acquireUninterruptibly();
    try {
      return publication.get();
    } finally {
      publishing.release();
    }
  }

  private boolean isRivalAtWork() {
    Instant now = clock.instant();
    if (!now.isBefore(nextLook)) {
      long count = ledger.count();
      if (count != newest) {
        Landed latest = ledger.read(count).map(Manifest::contents).orElse(Landed.NOTHING);
        if (latest.last()) {
          return false;
        }
        newest = count;
        rival = latest.writer();
        rivalSeenAt = now;
      }
      nextLook = now.plus(min(interval, BETWEEN_LOOKS));
      if (!now.isBefore(rivalSeenAt.plus(interval).plus(min(interval.multipliedBy(2), GRACE)))) {
        return false;
      }
    }
    // With a short interval, a file that is overdue tells it as soon.
    return rival == null
        || interval.compareTo(Duration.ofSeconds(1)) <= 0
        || !rollCall.isSilent(rival);
  }

  private static Duration min(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }
}

package io.wadi.job;

import io.wadi.source.PartitionReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/**
 * Sends chunks into the route no faster than they are committed, and tells the aggregator when to
 * stop waiting for more.
 */
final class Pump {
  /** Keeps a trickle from costing a transaction for each event. */
  private static final Duration BETWEEN_COMMITS = Duration.ofMillis(50);

  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(15);

  private final Generation generation;
  private final Turns turns;
  private final Signal signal;
  private final Consumer<Batch> route;
  private final long weightLimit;
  private final List<Chunk> gathered = new ArrayList<>();
  private long gatheredWeight;
  private long dueAt = System.nanoTime();

  Pump(Generation generation, Signal signal, Consumer<Batch> route, long weightLimit) {
    this.generation = generation;
    this.turns = generation.turns();
    this.signal = signal;
    this.route = route;
    this.weightLimit = weightLimit;
  }

  /**
   * True when all is read and committed, false when told to stop or replaced by another instance;
   * throws when the lane must rewind.
   */
  boolean run(Intake intake) {
    while (!signal.isStopping()) {
      boolean ended = turns.isClosed();
      throwIfFailed();
      boolean settled = isAllCommitted();
      if (ended || (intake.isExhausted() && settled)) {
        return !ended && generation.finish();
      }
      boolean full = turns.uncommittedWeight() >= weightLimit;
      Chunk chunk = full ? null : intake.next(generation.ahead(), settled);
      if (chunk != null) {
        gather(chunk);
      } else if (!isHeldBack()) {
        signal.await(Intake.BETWEEN_POLLS);
      } else if (full || System.nanoTime() >= dueAt) {
        send(true);
      } else {
        signal.await(Duration.ofNanos(dueAt - System.nanoTime()));
      }
    }
    drain();
    return false;
  }

  /** What is not committed in time is read again on the next start. */
  private void drain() {
    long deadline = System.nanoTime() + DRAIN_LIMIT.toNanos();
    while (!isAllCommitted() && generation.isHealthy() && System.nanoTime() < deadline) {
      if (isHeldBack()) {
        send(true);
      } else {
        signal.await(Intake.BETWEEN_POLLS);
      }
    }
  }

  /** Small chunks travel together, so that the aggregator's count of batches says something. */
  private void gather(Chunk chunk) {
    gathered.add(chunk);
    gatheredWeight += chunk.weight();
    if (gatheredWeight >= PartitionReader.SLICE_BYTES) {
      send(false);
    }
  }

  private void send(boolean due) {
    Batch batch = generation.batch(gathered, due);
    gathered.clear();
    gatheredWeight = 0;
    if (due) {
      dueAt = System.nanoTime() + BETWEEN_COMMITS.toNanos();
    }
    route.accept(batch);
    batch.feedIfHeld();
  }

  private boolean isAllCommitted() {
    return gathered.isEmpty() && turns.allCommitted();
  }

  /** Whether events wait here or in the aggregator while nothing is being committed. */
  private boolean isHeldBack() {
    return !turns.isCommitting() && !isAllCommitted();
  }

  private void throwIfFailed() {
    Throwable failure = generation.failure();
    if (failure != null) {
      throw failure instanceof RuntimeException unchecked
          ? unchecked
          : new CompletionException(failure);
    }
  }
}

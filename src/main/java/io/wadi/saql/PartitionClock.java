package io.wadi.saql;

import io.wadi.saql.state.StateReader;
import io.wadi.saql.state.StateWriter;
import io.wadi.saql.value.Ticks;
import java.util.ArrayDeque;

/** How far one partition has come. */
final class PartitionClock {
  /** The watermark after a batch, and how many events had been taken by then. */
  private record Batch(long watermark, long taken) {}

  private static final int MOST_BATCHES = 1000;

  private final OwnWatermark own = new OwnWatermark();

  /** {@code NEVER} while there are events whose arrival is not known. */
  private long lastArrival = Ticks.BEGINNING;

  private boolean followsClock = true;

  // The source says these again after a restore.
  private long caughtUp = Ticks.BEGINNING;
  private boolean ended;

  private final ArrayDeque<Batch> unpassed = new ArrayDeque<>();
  private long taken;
  private long passed;
  private boolean unsaved;

  /** The watermark by its own events. */
  long own() {
    return own.get();
  }

  OwnWatermark watermark() {
    return own;
  }

  long lastArrival() {
    return lastArrival;
  }

  long caughtUp() {
    return caughtUp;
  }

  /** Whether its events' arrival times are those of the clock that {@link #caughtUp} goes by. */
  boolean followsClock() {
    return followsClock;
  }

  boolean hasEnded() {
    return ended;
  }

  boolean isUnsaved() {
    return unsaved;
  }

  void raise(long watermark) {
    own.raise(watermark);
  }

  void arrived(long arrival, boolean byClock) {
    lastArrival = Math.max(arrival, caughtUp);
    followsClock = byClock;
  }

  void accepted(int events) {
    ended = false;
    unsaved = true;
    taken += events;
    if (unpassed.size() == MOST_BATCHES
        || (!unpassed.isEmpty() && unpassed.getLast().watermark == own())) {
      unpassed.removeLast();
    }
    unpassed.add(new Batch(own(), taken));
  }

  void caughtUp(long time) {
    caughtUp = Math.max(caughtUp, time);
    if (lastArrival == Ticks.NEVER) {
      lastArrival = caughtUp;
      own.believe();
      unsaved = true;
    }
  }

  void end() {
    ended = true;
  }

  /** How many of its events lie past the slowest partition's watermark. */
  long eventsPast(long slowest) {
    while (!unpassed.isEmpty() && unpassed.getFirst().watermark <= slowest) {
      passed = unpassed.removeFirst().taken;
    }
    return taken - passed;
  }

  void write(StateWriter out) {
    own.write(out);
    out.writeLong(lastArrival);
    out.writeFlag(followsClock);
  }

  void markSaved() {
    unsaved = false;
  }

  void read(StateReader in) {
    own.read(in);
    lastArrival = in.readLong();
    followsClock = in.readFlag();
  }
}

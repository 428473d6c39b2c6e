package io.wadi.saql;

import io.wadi.saql.graph.Stages;
import io.wadi.saql.state.StateReader;
import io.wadi.saql.state.StateWriter;
import io.wadi.saql.value.Ticks;
import java.util.Arrays;

/** Operators that move through time together: all of them, or those of one key of OVER. */
final class Timeline {
  final Object key;
  private final Stages stages;

  /** For a key of OVER: its watermark in each input. */
  private final OwnWatermark[] own;

  private long lastArrival = Ticks.BEGINNING;

  // Whether it is on the lists that Timelines keeps.
  boolean touched;
  boolean unsaved;

  Timeline(Object key, Stages stages, int inputs) {
    this.key = key;
    this.stages = stages;
    own = new OwnWatermark[inputs];
    Arrays.setAll(own, input -> new OwnWatermark());
  }

  Stages stages() {
    return stages;
  }

  OwnWatermark own(int input) {
    return own[input];
  }

  long highest() {
    return Arrays.stream(own).mapToLong(OwnWatermark::get).max().orElseThrow();
  }

  /** The arrival is {@code NEVER} if it is not known. */
  void arrived(long arrival) {
    lastArrival = arrival;
  }

  /** Takes events without an arrival time to have come no later than now. */
  void arrivedBy(long now) {
    if (lastArrival == Ticks.NEVER) {
      lastArrival = now;
      Arrays.stream(own).forEach(OwnWatermark::believe);
    }
  }

  /** Its own watermark, which runs on with the clock if all has been read through that time. */
  long watermark(long caughtUp) {
    return lastArrival <= caughtUp - Tolerances.GRACE
        ? Tolerances.runOn(highest(), lastArrival, caughtUp)
        : Arrays.stream(own).mapToLong(OwnWatermark::get).min().orElseThrow();
  }

  void write(StateWriter out, boolean whole) {
    out.writeValue(key);
    Arrays.stream(own).forEach(one -> one.write(out));
    out.writeLong(lastArrival);
    stages.write(out, whole);
  }

  /** Reads what follows the key. */
  void read(StateReader in, boolean whole) {
    Arrays.stream(own).forEach(one -> one.read(in));
    lastArrival = in.readLong();
    stages.read(in, whole);
  }
}

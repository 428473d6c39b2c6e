package io.wadi.saql;

import io.wadi.saql.state.StateReader;
import io.wadi.saql.state.StateWriter;
import io.wadi.saql.value.Ticks;

/**
 * The watermark that the events of one partition, or of one key, have set.
 *
 * <p>In a file no arrival time shows that an event's time is wrong, and a wrong one would make all
 * after it late. So there a leap ahead counts only once the events that follow have borne it out.
 */
final class OwnWatermark {
  private static final int WITNESSES = 100;

  /** No watermark has this value. It marks the rare stored one that has a leap in doubt. */
  private static final long IN_DOUBT = Ticks.NEVER;

  private long value = Ticks.BEGINNING;

  // The latest events, as far as all of them have leapt.
  private long leaps;
  private long lowestLeap;
  private long lastLeap;

  long get() {
    return value;
  }

  /** Where it would be if the last event were believed. */
  long proposed() {
    return leaps > 0 ? lastLeap : value;
  }

  void raise(long watermark) {
    value = Math.max(value, watermark);
  }

  /** Raises it, unless that is a leap which too few have made. */
  void propose(long watermark) {
    if (watermark <= value + Tolerances.EARLY_ARRIVAL) {
      raise(watermark);
      leaps = 0;
      return;
    }
    lowestLeap = leaps == 0 ? watermark : Math.min(lowestLeap, watermark);
    lastLeap = watermark;
    if (++leaps == WITNESSES) {
      believe();
    }
  }

  /** The first event leaps from nowhere, so the next is witness enough, and can be late by it. */
  void witnessFirst(long watermark) {
    if (value == Ticks.BEGINNING && watermark + Tolerances.EARLY_ARRIVAL >= lowestLeap) {
      believe();
    }
  }

  /** Ends the doubt, if there is any. */
  void believe() {
    if (leaps > 0) {
      raise(lowestLeap);
      leaps = 0;
    }
  }

  void write(StateWriter out) {
    if (leaps > 0) {
      out.writeLong(IN_DOUBT);
      out.writeLong(leaps);
      out.writeLong(lowestLeap);
      out.writeLong(lastLeap);
    }
    out.writeLong(value);
  }

  void read(StateReader in) {
    leaps = 0;
    value = in.readLong();
    if (value == IN_DOUBT) {
      leaps = in.readLong();
      lowestLeap = in.readLong();
      lastLeap = in.readLong();
      value = in.readLong();
    }
  }
}

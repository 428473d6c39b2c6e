package io.wadi.saql;

import io.wadi.saql.value.Ticks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A {@link TimePolicy}'s tolerances in ticks, where {@code Ticks.NEVER} is unlimited. */
record Tolerances(long outOfOrder, long lateArrival) {
  /** How long a partition has to be silent before it stops holding time back. */
  static final long GRACE = 5 * Ticks.SECOND;

  static final long EARLY_ARRIVAL = Ticks.of(TimePolicy.EARLY_ARRIVAL);

  static Tolerances of(TimePolicy policy) {
    return new Tolerances(ticks(policy.outOfOrder()), ticks(policy.lateArrival()));
  }

  private static long ticks(@Nullable Duration tolerance) {
    return tolerance == null ? Ticks.NEVER : Ticks.of(tolerance);
  }

  boolean limitsLateness() {
    return lateArrival != Ticks.NEVER;
  }

  /** The watermark that an event of this time sets. */
  long behind(long time) {
    return outOfOrder == Ticks.NEVER ? Ticks.BEGINNING : time - outOfOrder;
  }

  /** The earliest time that an event with this arrival may have. */
  long lateBy(long arrival) {
    return limitsLateness() ? arrival - lateArrival : Ticks.BEGINNING;
  }

  /** Where a watermark has come to if it has run on with the clock since the last event. */
  static long runOn(long watermark, long lastArrival, long now) {
    boolean isSilent =
        watermark != Ticks.BEGINNING && lastArrival <= now - GRACE && lastArrival >= 0;
    return isSilent
        ? Math.min(watermark + (now - GRACE - lastArrival), Ticks.NEVER - 1)
        : watermark;
  }
}

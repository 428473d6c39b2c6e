package io.wadi.saql;

import io.wadi.event.ConfigurationException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How much disorder is put up with, and what becomes of an event beyond that. With both tolerances
 * unlimited there is no policy, and nothing that depends on time is given before the input ends.
 *
 * @param outOfOrder how far an event may be behind the latest of its partition; null is unlimited
 * @param lateArrival how long after its own time an event may arrive; null is unlimited
 */
public record TimePolicy(
    @Nullable Duration outOfOrder, @Nullable Duration lateArrival, Action action) {
  /** How long before its own time an event may arrive. */
  public static final Duration EARLY_ARRIVAL = Duration.ofMinutes(5);

  public static final TimePolicy DEFAULT =
      new TimePolicy(Duration.ofSeconds(5), null, Action.DEAD_LETTER);

  /** For sample files, in which the order of lines does not matter. */
  public static final TimePolicy SAMPLE = new TimePolicy(null, null, Action.DEAD_LETTER);

  /** What becomes of an event beyond a tolerance. */
  public enum Action {
    /** Outputs that depend on time get a dead letter, and the others get the event. */
    DEAD_LETTER,
    /** It is given the earliest time that is allowed. An early event is dropped. */
    ADJUST,
    DROP
  }

  public TimePolicy {
    if ((outOfOrder != null && outOfOrder.isNegative())
        || (lateArrival != null && lateArrival.isNegative())) {
      throw new ConfigurationException(
          "BAD_TOLERANCE", "an out-of-order or late-arrival tolerance cannot be negative");
    }
  }

  boolean isSample() {
    return outOfOrder == null && lateArrival == null;
  }
}

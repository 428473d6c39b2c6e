package io.wadi.saql.function;

import io.wadi.event.BadRecordException;

/**
 * What one match of a pattern may spend. Steps rather than time keep the outcome the same on a
 * replay.
 */
final class Steps {
  private static final int LONGEST_PATTERN = 8000;
  private static final int BASE = 10_000_000;
  private static final int PER_CHARACTER = 100;

  private long left;

  Steps(String text) {
    left = BASE + (long) PER_CHARACTER * text.length();
  }

  static void checkLength(String pattern) {
    if (pattern.length() > LONGEST_PATTERN) {
      throw new BadRecordException("the pattern is longer than " + LONGEST_PATTERN + " characters");
    }
  }

  static BadRecordException tooMany() {
    return new BadRecordException(
        "the pattern needs too many steps for this text; shorten it, and avoid nested repetition such as (a+)+");
  }

  void take() {
    if (--left < 0) {
      throw tooMany();
    }
  }
}

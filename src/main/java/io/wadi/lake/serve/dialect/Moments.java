package io.wadi.lake.serve.dialect;

/** Respells PostgreSQL's text for a date or a timestamp. */
final class Moments {
  private Moments() {}

  /** DuckDB wants the era after the date, and an offset right after the seconds. */
  static String withOffset(String text) {
    return text.replaceFirst("^([-\\d]++)(.*) BC\\b", "$1 (BC)$2")
        .replaceFirst("^(\\d++-\\d++-\\d++(?: \\(BC\\))?) ?([-+]\\d)", "$1 00:00$2")
        .replaceFirst("([ T]\\d\\d?:\\d\\d) ?([-+Z])", "$1:00$2")
        .replaceFirst("(:[\\d.]++) ([-+]\\d)", "$1$2");
  }

  /** For a type without a zone PostgreSQL ignores the offset; DuckDB's nanoseconds would not. */
  static String local(String text) {
    return withOffset(text).replaceFirst("(:[\\d.]++)[-+]\\d\\d?(:?\\d\\d){0,2}$", "$1");
  }
}

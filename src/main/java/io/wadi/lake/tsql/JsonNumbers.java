package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;

import io.wadi.lake.duck.Quote;

/**
 * Keeps the digits of JSON's numbers. DuckDB reads one with a point or an exponent as a double, so
 * where that would change it, numbers pass through DuckDB as marked strings.
 */
final class JsonNumbers {
  /** Starts with a noncharacter, which Unicode keeps for a program's own use. */
  private static final String MARK = "\uFDD0number:";

  /** More digits than every double holds, or so small that a double holds fewer. */
  private static final String DOUBTFUL =
      "([\\d.]{16,}(?:[eE][+-]?\\d+)?|[\\d.]+[eE]-\\d{3,})(?:[\\s,}\\]]|$)";

  private static final String STRING_OR_NUMBER =
      "(\"(?:[^\"\\\\]|\\\\.)*\")|(-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][+-]?\\d+)?)";

  private JsonNumbers() {}

  /**
   * The JSON, marked if it has a number at stake. Marking takes some twenty times as long as
   * reading a value.
   */
  static String protect(String json) {
    return Template.share(
        json,
        text -> fill("CASE WHEN #0 THEN #1 ELSE #2 END", isAtStake(text), marked(text), text));
  }

  /** Takes the marks from a value or a part that was read from {@link #protect}ed JSON. */
  static String restore(String text) {
    return fill(
        "regexp_replace(#0, #1, '\\1', 'g')", text, Quote.text("\"?" + MARK + "([-+.\\deE]+)\"?"));
  }

  /** Whether a string of protected JSON stands for a number. */
  static String isMarked(String string) {
    return fill("starts_with(#0, #1)", string, Quote.text(MARK));
  }

  /**
   * Reads a fraction again if it may have changed.
   *
   * @param found what DuckDB found at the path, which is no string
   */
  static String asWritten(String found, String json, String path) {
    return fill(
        "CASE WHEN NOT (contains(#0, '.') OR contains(#0, 'e')) THEN #0 WHEN #1 THEN #2 ELSE #0 END",
        found,
        isAtStake(json),
        restore(fill("json_extract_string(#0, #1)", marked(json), path)));
  }

  /** Most long numbers were written from a double, and DuckDB spells those as they came. */
  private static String isAtStake(String json) {
    return fill(
        "CASE WHEN regexp_matches(#0, #1) THEN len(list_filter(regexp_extract_all(#0, #1, 1), lambda n:"
            + " CAST(json_extract(TRY_CAST(n AS JSON), '$') AS VARCHAR) IS DISTINCT FROM n)) > 0 END",
        json,
        Quote.text(DOUBTFUL));
  }

  /**
   * A replacement cannot tell whether it matched a string or a number, so a string gains an empty
   * pair of brackets, which is removed. They are control characters, which JSON cannot hold.
   */
  private static String marked(String json) {
    return fill(
        "replace(replace(replace(regexp_replace(#0, #1, '\\1' || #2 || '\\2' || #3, 'g'), #2 || #3, ''), #2, #4), #3, '\"')",
        json,
        Quote.text(STRING_OR_NUMBER),
        "chr(1)",
        "chr(2)",
        Quote.text('"' + MARK));
  }
}

package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;
import static io.wadi.lake.tsql.Template.rarely;

import io.wadi.lake.duck.Quote;
import java.util.List;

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
        json, text -> ifAtStake(text, rarely(List.of(text), whole -> marked(whole.get(0))), text));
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
    String again =
        rarely(
            List.of(found, json, path),
            value ->
                ifAtStake(
                    value.get(1),
                    rarely(value.subList(1, 3), text -> reread(text.get(0), text.get(1))),
                    value.get(0)));
    return "CASE WHEN contains(%s, '.') OR contains(%1$s, 'e') THEN %s ELSE %1$s END"
        .formatted(found, again);
  }

  private static String reread(String json, String path) {
    return restore(fill("json_extract_string(#0, #1)", marked(json), path));
  }

  /** Most long numbers were written from a double, and DuckDB spells those as they came. */
  private static String ifAtStake(String json, String then, String otherwise) {
    String anyChanges =
        "len(list_filter(regexp_extract_all(#0, #1, 1), lambda n:"
            + " CAST(json_extract(TRY_CAST(n AS JSON), '$') AS VARCHAR) IS DISTINCT FROM n)) > 0";
    return "CASE WHEN CASE WHEN regexp_matches(%s, %s) THEN %s END THEN %s ELSE %s END"
        .formatted(
            json,
            Quote.text(DOUBTFUL),
            rarely(List.of(json), text -> fill(anyChanges, text.get(0), Quote.text(DOUBTFUL))),
            then,
            otherwise);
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

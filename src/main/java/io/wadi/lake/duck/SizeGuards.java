package io.wadi.lake.duck;

import java.util.List;

/**
 * Macros in front of the functions that build a value of any size from a number. DuckDB neither
 * counts such a value against its memory limit nor can be interrupted while it builds one.
 *
 * <p>Each check sits inside an argument, since DuckDB works out a call of constants even in a
 * branch that is never taken.
 */
final class SizeGuards {
  /** How many rows DuckDB works on at once. */
  private static final int CHUNK_ROWS = 2048;

  private static final String TEXT =
      """
      CREATE MACRO "wadi count"(n, bytes_each) AS
        CASE WHEN CAST(n AS DOUBLE) * bytes_each > %s THEN error(%s) ELSE CAST(n AS BIGINT) END;
      CREATE MACRO repeat(v, n) AS
        system.main.repeat(v, "wadi count"(n, greatest(strlen(CAST(v AS VARCHAR)), 1)));
      CREATE MACRO lpad(v, n, fill) AS system.main.lpad(v, CAST("wadi count"(n, 1) AS INTEGER), fill);
      CREATE MACRO rpad(v, n, fill) AS system.main.rpad(v, CAST("wadi count"(n, 1) AS INTEGER), fill);
      CREATE MACRO bitstring(v, n) AS system.main.bitstring(v, CAST("wadi count"(n, 0.125) AS INTEGER))""";

  /** A bound or step is a number, a time or an interval, and each may be written as a string. */
  private static final String MEASURE =
      """
      CREATE MACRO "wadi measure"(x) AS coalesce(TRY_CAST(CAST(x AS VARCHAR) AS DOUBLE),
        epoch(TRY_CAST(CAST(x AS VARCHAR) AS TIMESTAMPTZ)), epoch(TRY_CAST(CAST(x AS VARCHAR) AS INTERVAL)))""";

  /** The first branch is never taken. It gives a start that is a string the type of the stop. */
  private static final String SERIES =
      """
      CREATE MACRO %1$s(a, b, step) AS system.main.%1$s(CASE WHEN NOT %2$s THEN b ELSE a END, b, step),
        (a, b) AS system.main.%1$s(CASE WHEN NOT %3$s THEN b ELSE a END, b),
        (b) AS system.main.%1$s(CASE WHEN %4$s THEN CAST(b AS BIGINT) END)""";

  private static final String RESIZE =
      """
      CREATE MACRO %1$s(list, n) AS system.main.%1$s(list, CASE WHEN %2$s THEN CAST(n AS BIGINT) END),
        (list, n, fill) AS system.main.%1$s(list, CASE WHEN %2$s THEN CAST(n AS BIGINT) END, fill)""";

  private SizeGuards() {}

  /** The statements that define them. */
  static List<String> within(long memoryBytes) {
    long textBytes = memoryBytes / CHUNK_ROWS;
    String refusal =
        "value too large: repeating or padding may build %s kB, a 2,048th of the memory limit; build less, or raise the limit"
            .formatted(textBytes >> 10);
    String span = "(\"wadi measure\"(b) - \"wadi measure\"(a))";
    String stepped = listFits(span + " / nullif(\"wadi measure\"(step), 0)", memoryBytes);
    String counted = listFits("CAST(b AS DOUBLE) - CAST(a AS DOUBLE)", memoryBytes);
    String fromZero = listFits("CAST(b AS DOUBLE)", memoryBytes);
    String resized = listFits("2 * CAST(n AS DOUBLE)", memoryBytes);
    return List.of(
        TEXT.formatted(textBytes, Quote.text(refusal)),
        MEASURE,
        SERIES.formatted("range", stepped, counted, fromZero),
        SERIES.formatted("generate_series", stepped, counted, fromZero),
        RESIZE.formatted("list_resize", resized),
        RESIZE.formatted("array_resize", resized));
  }

  /** One long series is ordinary, so the lists of a chunk share their limit. */
  private static String listFits(String elements, long memoryBytes) {
    long mostBytes = memoryBytes / 8;
    return Streaming.chunkGuard(
        "CAST(8 * least(greatest(%s, 0), 1e12) AS BIGINT)".formatted(elements),
        mostBytes,
        "value too large: the series and lists of up to 2,048 rows may take %s MB, an eighth of the memory limit; put a long series in FROM"
            .formatted(mostBytes >> 20));
  }
}

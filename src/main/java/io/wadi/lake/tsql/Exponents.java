package io.wadi.lake.tsql;

/**
 * Prepares text for a cast to a decimal. Given an exponent, DuckDB rounds by the wrong digit: it
 * makes 0.01 of {@code 7e-7}, and 36.19 of {@code 3.61989e1}.
 */
public final class Exponents {
  private static final String NUMBER = "^ *([-+]?)(\\d*)\\.?(\\d*)[eE]([-+]?\\d{1,9}) *$";

  /** More than any decimal has digits, so further ones would change nothing. */
  private static final String ZEROS = "'" + "0".repeat(40) + "'";

  private Exponents() {}

  /** DuckDB's SQL for the same number without its exponent. Any other text stays as it is. */
  public static String writtenOut(String text) {
    String parts = "regexp_extract(\"a text\", '" + NUMBER + "', ['sign', 'whole', 'rest', 'by'])";
    String moved =
        """
        %1$s['sign'] || '0' || left(%2$s, greatest(%3$s, 0)) || left(%4$s, greatest(%3$s - length(%2$s), 0)) \
        || '.' || left(%4$s, greatest(-%3$s, 0)) || substring(%2$s, greatest(%3$s, 0) + 1) || '0'"""
            .formatted(
                "\"its parts\"",
                "(\"its parts\"['whole'] || \"its parts\"['rest'])",
                "(length(\"its parts\"['whole']) + CAST(\"its parts\"['by'] AS BIGINT))",
                ZEROS);
    return """
        list_transform([%s], lambda "a text": \
        CASE WHEN regexp_matches("a text", '\\d\\.?[eE]') AND regexp_matches("a text", '%s') \
        THEN list_transform([%s], lambda "its parts": %s)[1] ELSE "a text" END)[1]"""
        .formatted(text, NUMBER, parts, moved);
  }
}

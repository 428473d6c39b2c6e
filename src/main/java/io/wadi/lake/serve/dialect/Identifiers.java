package io.wadi.lake.serve.dialect;

import io.wadi.lake.duck.Quote;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How PostgreSQL quotes a name. */
final class Identifiers {
  /** The words that must be quoted to serve as names. */
  static final String RESERVED_WORDS =
      """
      all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by
      case cast check collate collation column concurrently constraint create cross current_catalog
      current_date current_role current_schema current_time current_timestamp current_user default
      deferrable desc describe distinct do else end except false fetch for foreign freeze from full
      glob grant group having ilike in initially inner intersect into is isnull join lambda lateral
      leading left like limit localtime localtimestamp natural not notnull null offset on only or
      order outer overlaps pivot placing positional primary qualify references returning right select
      semi session_user show similar some summarize symmetric table tablesample then to trailing true
      union unique unpack unpivot user using variadic verbose when where window with"""
          .replaceAll("\\s+", "|");

  private static final Pattern BARE =
      Pattern.compile("(?!(?:" + RESERVED_WORDS + ")\\z)[a-z_][a-z0-9_]*");
  private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"]++|\"\")*+)\"");

  private Identifiers() {}

  static String quotedIfNeeded(String name) {
    return BARE.matcher(name).matches() ? name : Quote.name(name);
  }

  static String unquoted(String path) {
    return QUOTED
        .matcher(path)
        .replaceAll(name -> Matcher.quoteReplacement(name.group(1).replace("\"\"", "\"")));
  }
}

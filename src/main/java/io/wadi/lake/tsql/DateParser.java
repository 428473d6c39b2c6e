package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Type.Kind;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads text as a date and time in the forms that T-SQL takes when its language is English. */
record DateParser(Conversion conversion) {
  private static final String CLOCK = "\\d\\d?:\\d\\d[\\d:.]* ?(?:[AP]M)?";
  private static final String OFFSET = "(Z|[+-]\\d\\d:\\d\\d)";
  private static final Pattern PLAIN =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?)?");
  private static final List<String> YEAR_FIRST = List.of("%y%m%d", "%Y%m%d", "%Y %m %d", "%Y");
  private static final List<String> MONTH_NAMED =
      List.of("%b %d %Y", "%B %d %Y", "%d %b %y", "%d %b %Y", "%d %B %Y", "%b %Y", "%B %Y");
  private static final List<String> TIMES =
      List.of(
          "%H:%M",
          "%H:%M:%S",
          "%H:%M:%S.%f",
          "%H:%M:%S:%g",
          "%I:%M%p",
          "%I:%M:%S%p",
          "%I:%M:%S.%f%p",
          "%I:%M:%S:%g%p");

  /** Gives a timestamp: in UTC for a {@code datetimeoffset}, and else with any offset dropped. */
  String parse(Value text) {
    if (text.literal() != null && PLAIN.matcher(text.literal()).matches()) {
      return conversion.cast(text.sql(), "TIMESTAMP");
    }
    return Template.share(text.sql(), this::parse);
  }

  private String parse(String text) {
    String iso =
        fill(
            "CASE WHEN regexp_matches(#0, '^\\d{4}-\\d\\d-\\d\\d(T| \\d[^M]*$|$)') THEN TRY_CAST(#0 AS TIMESTAMP) END",
            text);
    String failure = conversion.cast("'not a date: ' || " + text, "TIMESTAMP");
    String local =
        "coalesce(" + iso + ", " + date(text) + " + " + time(text) + ", " + failure + ")";
    if (conversion.to().kind() != Kind.DATETIMEOFFSET) {
      return local;
    }
    return "(" + local + " - to_minutes(" + offset(text) + "))";
  }

  /** The minutes from UTC that the text ends in, as +02:00, +0200 or +02 after a time; else 0. */
  static String offset(String text) {
    return Template.share(
        text,
        shared ->
            fill(
                "(CAST(#0 AS INTEGER) * 60 + CAST(#1 AS INTEGER))",
                offsetPart(shared, "\\1\\2"),
                offsetPart(shared, "\\10\\3")));
  }

  private static String offsetPart(String text, String groups) {
    return "regexp_replace(regexp_extract("
        + text
        + ", ':.*([+-]\\d\\d(:?\\d\\d)?) *$', 1) || '+00', '^([+-])(\\d\\d):?(\\d\\d)?.*', '"
        + groups
        + "')";
  }

  private String date(String text) {
    String withoutTime =
        "regexp_replace(upper(trim(" + text + ")), '(^|T| +)" + CLOCK + " ?" + OFFSET + "?$', '')";
    String words =
        "regexp_replace(regexp_replace(" + withoutTime + ", '[-./, ]+', ' ', 'g'), '^$', '1900')";
    List<String> others = Stream.concat(numeric().stream(), MONTH_NAMED.stream()).toList();
    return "CAST(CASE WHEN regexp_matches("
        + text
        + ", '^ *(\\d{4}(\\d\\d){0,2}(\\D|$)|\\d\\d?:|$)') THEN "
        + attempt(withCentury(words, "^()([5-9]\\d{5})()$"), YEAR_FIRST)
        + " ELSE "
        + attempt(withCentury(words, "(^| )([5-9]\\d)( |$)"), others)
        + " END AS DATE)";
  }

  /** T-SQL's two-digit years run from 1950, and DuckDB's from 1969. */
  private static String withCentury(String words, String year) {
    return "regexp_replace(" + words + ", '" + year + "', '\\119\\2\\3')";
  }

  private List<String> numeric() {
    return switch (Objects.requireNonNullElse(conversion.style(), 0)) {
      case 3, 4, 5, 103, 104, 105 -> List.of("%d %m %y", "%d %m %Y");
      case 2, 11 -> List.of("%y %m %d", "%Y %m %d");
      default -> List.of("%m %d %y", "%m %d %Y");
    };
  }

  private static String time(String text) {
    String clock = "regexp_extract(upper(" + text + ") || ' 0:00', '" + CLOCK + "')";
    String tidy = "regexp_replace(" + clock + ", '(\\.\\d{6})\\d+| ', '\\1', 'g')";
    return "CAST(" + attempt(tidy, TIMES) + " AS TIME)";
  }

  private static String attempt(String text, List<String> formats) {
    return "try_strptime(" + text + ", " + Quote.texts(formats) + ")";
  }
}

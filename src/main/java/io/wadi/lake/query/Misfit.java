package io.wadi.lake.query;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Rowset;
import io.wadi.lake.tsql.Type;
import java.util.Map;

/**
 * Text that a CSV column's guessed type would take, but perhaps not as it was meant.
 *
 * @param shortest the length below which the pattern need not be tried
 * @param remedy how to declare the column instead
 */
record Misfit(int shortest, String pattern, String why, String remedy) {
  /** Over 15 digits before the point, or over the 17 in all with which a double is written. */
  private static final String FINER_THAN_FLOAT =
      "^[-+ 0]*[1-9]\\d{15}|^[-+ 0.]*[1-9](\\.?\\d){16,}\\.?[1-9]";

  private static final String YEAR_NOT_FIRST = "^ *\\d{1,3}[-./]";
  private static final String WITH_STYLE = "varchar and CONVERT it with a style";

  private static final Map<Type.Kind, Misfit> BY_KIND =
      Map.of(
          Type.Kind.FLOAT,
          new Misfit(
              16,
              FINER_THAN_FLOAT,
              "has more digits than a float holds",
              "decimal, varchar or float"),
          Type.Kind.DATE,
          new Misfit(
              1,
              YEAR_NOT_FIRST + "|:",
              "is not a date alone that starts with its year",
              "datetime2, or as " + WITH_STYLE),
          Type.Kind.DATETIME2,
          new Misfit(
              1,
              YEAR_NOT_FIRST + "|:[\\d.]+ ?[+-][0:]*[1-9]",
              "has an offset, or does not start with its year",
              "datetimeoffset, or as " + WITH_STYLE),
          Type.Kind.DATETIMEOFFSET,
          new Misfit(1, YEAR_NOT_FIRST, "does not start with its year", WITH_STYLE));

  /** The SQL for a field's value, made to fail the query where its text is a misfit. */
  static String guard(Rowset.Field field, String text, String value) {
    Misfit misfit = BY_KIND.get(field.type().kind());
    if (misfit == null) {
      return value;
    }
    String refusal =
        " %s; declare %s in WITH as %s".formatted(misfit.why, field.name(), misfit.remedy);
    return "CASE WHEN strlen(%s) >= %s AND regexp_matches(%1$s, %s) THEN error(%1$s || %s) ELSE %s END"
        .formatted(text, misfit.shortest, Quote.text(misfit.pattern), Quote.text(refusal), value);
  }
}

package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;

import io.wadi.saql.syntax.Spelling;
import java.util.Arrays;
import java.util.List;

/** A part of a date, such as the first argument of {@code DATEADD}. */
enum DatePart {
  YEAR("yy yyyy", "year(#0)", "to_years(#0)"),
  QUARTER("qq q", "quarter(#0)", "to_months(3 * #0)"),
  MONTH("mm m", "month(#0)", "to_months(#0)"),
  /** Weeks start on Sunday, and the first is the one that holds 1 January. */
  WEEK(
      "wk ww",
      "((dayofyear(#0) - 1 + dayofweek(date_trunc('year', #0))) // 7 + 1)",
      "to_weeks(#0)"),
  ISO_WEEK("isowk isoww", "weekofyear(#0)", ""),
  DAYOFYEAR("dy y", "dayofyear(#0)", "to_days(#0)"),
  WEEKDAY("dw w", "(dayofweek(#0) + 1)", "to_days(#0)"),
  DAY("dd d", "day(#0)", "to_days(#0)"),
  HOUR("hh", "hour(#0)", "to_hours(#0)"),
  MINUTE("mi n", "minute(#0)", "to_minutes(#0)"),
  SECOND("ss s", "second(#0)", "to_seconds(#0)"),
  MILLISECOND("ms", "(millisecond(#0) % 1000)", "to_milliseconds(#0)"),
  MICROSECOND("mcs", "(microsecond(#0) % 1000000)", "to_microseconds(#0)"),
  /** T-SQL rounds to 100 ns. The seventh decimal is then dropped, so a step back stays one. */
  NANOSECOND(
      "ns",
      "(microsecond(#0) % 1000000 * 1000)",
      "to_microseconds(CAST(floor((#0 + 50) / 1000) AS BIGINT))"),
  TZOFFSET("tz", "", "");

  private final String abbreviations;
  private final String number;
  private final String interval;

  DatePart(String abbreviations, String number, String interval) {
    this.abbreviations = abbreviations;
    this.number = number;
    this.interval = interval;
  }

  static DatePart named(String written) {
    String name = Names.fold(written).replaceAll("[\\[\\]\"]", "");
    for (DatePart part : values()) {
      if (part.word().equals(name) || List.of(part.abbreviations.split(" ")).contains(name)) {
        return part;
      }
    }
    throw new Refusal(
        "BAD_ARGUMENT",
        written + " is no part of a date",
        Spelling.advise(name, "parts", Arrays.stream(values()).map(DatePart::word).toList()));
  }

  String of(Value time) {
    if (this == TZOFFSET) {
      return time.share(
          value ->
              fill(
                  "date_diff('minute', #0, #1)",
                  Conversion.wallClock(value.inUtc()),
                  Conversion.wallClock(value)));
    }
    return fill(number, Conversion.wallClock(time));
  }

  String interval(String count) {
    if (interval.isEmpty()) {
      throw Refusal.unsupported("counting in " + word());
    }
    boolean isLong = isWithinDay();
    return fill(interval, Template.cast(count, isLong ? Type.BIGINT : Type.INT));
  }

  /** The start of the part that holds the timestamp. */
  String start(String timestamp) {
    return switch (this) {
      case WEEK -> "(date_trunc('week', " + timestamp + " + to_days(1)) - to_days(1))";
      case ISO_WEEK -> "date_trunc('week', " + timestamp + ")";
      case DAYOFYEAR, WEEKDAY -> DAY.start(timestamp);
      case NANOSECOND, TZOFFSET -> throw Refusal.unsupported("the start of a " + word());
      default -> "date_trunc('" + word() + "', " + timestamp + ")";
    };
  }

  /** How many of the part's boundaries lie between two timestamps. */
  String boundaries(String from, String to) {
    return switch (this) {
      case WEEK -> "(" + DAY.boundaries(start(from), start(to)) + " // 7)";
      case DAYOFYEAR, WEEKDAY -> DAY.boundaries(from, to);
      case NANOSECOND -> "(" + MICROSECOND.boundaries(from, to) + " * 1000)";
      case ISO_WEEK, TZOFFSET -> throw Refusal.unsupported("counting in " + word());
      default -> "date_diff('" + word() + "', " + from + ", " + to + ")";
    };
  }

  boolean isWithinDay() {
    return compareTo(DAY) > 0;
  }

  String word() {
    return Names.fold(name());
  }
}

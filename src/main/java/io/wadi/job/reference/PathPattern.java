package io.wadi.job.reference;

import io.wadi.event.ConfigurationException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;

/** A path in which {@code {date}} and {@code {time}} say when, in UTC, a file takes effect. */
public final class PathPattern {
  private static final Instant SAMPLE = Instant.parse("2026-11-23T15:47:38Z");

  private final String path;
  private final String prefix;
  private final DateTimeFormatter format;

  public PathPattern(String path, String dateFormat, String timeFormat) {
    this.path = path;
    this.prefix = path.replaceFirst("\\{(date|time)}.*", "");
    if (path.contains("{time}") && !path.contains("{date}")) {
      throw new ConfigurationException(
          "BAD_OPTION", "the path " + path + " needs a {date} beside its {time}");
    }
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
    try {
      for (String part : path.split("(?=\\{(date|time)})|(?<=\\{(date|time)})", -1)) {
        switch (part) {
          case "{date}" -> builder.appendPattern(dateFormat);
          case "{time}" -> builder.appendPattern(timeFormat);
          default -> builder.appendLiteral(part);
        }
      }
    } catch (IllegalArgumentException e) {
      throw new ConfigurationException(
          "BAD_OPTION", "a date or time format is wrong: " + e.getMessage());
    }
    this.format =
        builder
            .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    // Letters that are easily mixed up would match a few files, and pass over the rest.
    if (timeOf(format.format(SAMPLE)).isEmpty()
        || (path.contains("{time}") && timeFormat.contains("MM"))) {
      throw new ConfigurationException(
          "BAD_OPTION",
          "the formats '%s' and '%s' do not tell a time; write yyyy for the year, MM the month, dd the day, HH the hour and mm the minute"
              .formatted(dateFormat, timeFormat));
    }
  }

  /** What all matching paths start with. */
  String prefix() {
    return prefix;
  }

  /** Empty for a path that does not match. Without a date, the one file is always in effect. */
  Optional<Instant> timeOf(String candidate) {
    if (prefix.equals(path)) {
      return candidate.equals(path) ? Optional.of(Instant.MIN) : Optional.empty();
    }
    try {
      return Optional.of(format.parse(candidate, Instant::from));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return path;
  }
}

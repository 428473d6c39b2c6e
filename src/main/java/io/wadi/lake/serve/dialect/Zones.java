package io.wadi.lake.serve.dialect;

import io.wadi.lake.serve.wire.SqlState;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names of time zones as PostgreSQL reads them. */
public final class Zones {
  private static final Pattern HOURS = Pattern.compile("(?i)(GMT|UTC|)([-+]?)0?(\\d\\d?)(:00)?");

  private Zones() {}

  /** After {@code AT TIME ZONE} even a bare 1 lies west, and an abbreviation has no summer time. */
  static String inQuery(String given) {
    return name(
        switch (given.toUpperCase(Locale.ROOT)) {
          case "WET" -> "UTC";
          case "CET", "MET" -> "UTC-1";
          case "EET" -> "UTC-2";
          default -> given.matches("[-+]?\\d+") ? "UTC" + given : given;
        });
  }

  /** The name of the same zone for both Java and DuckDB. */
  public static String name(String given) {
    Matcher hours = HOURS.matcher(given);
    String name = given;
    if (hours.matches()) {
      // GMT+1 and +01:00 lie west of Greenwich, as in POSIX, but a bare 1 lies east.
      boolean bare = hours.group(1).isEmpty() && hours.group(4) == null;
      name = "Etc/GMT" + (hours.group(2).equals("-") == bare ? "+" : "-") + hours.group(3);
    }
    return ZoneId.getAvailableZoneIds().stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.BAD_VALUE.error(
                    "time zone \"" + given + "\" is not known; use a name such as Asia/Kolkata"));
  }
}

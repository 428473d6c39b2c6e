package io.wadi.lake.tsql;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Type.Kind;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code AT TIME ZONE}, which names zones as Windows does. */
final class TimeZones {
  private static final String WINDOWS =
      """
      Alaskan=America/Anchorage;Arab=Asia/Riyadh;Arabian=Asia/Dubai;\
      Argentina=America/Argentina/Buenos_Aires;Atlantic=America/Halifax;\
      AUS Central=Australia/Darwin;AUS Eastern=Australia/Sydney;Canada Central=America/Regina;\
      Cen. Australia=Australia/Adelaide;Central=America/Chicago;Central America=America/Guatemala;\
      Central Europe=Europe/Budapest;Central European=Europe/Warsaw;China=Asia/Shanghai;\
      E. Africa=Africa/Nairobi;E. Australia=Australia/Brisbane;E. Europe=Europe/Chisinau;\
      E. South America=America/Sao_Paulo;Eastern=America/New_York;Egypt=Africa/Cairo;\
      FLE=Europe/Kiev;GMT=Europe/London;Greenwich=Atlantic/Reykjavik;GTB=Europe/Bucharest;\
      Hawaiian=Pacific/Honolulu;India=Asia/Kolkata;Israel=Asia/Jerusalem;Korea=Asia/Seoul;\
      Mountain=America/Denver;New Zealand=Pacific/Auckland;Newfoundland=America/St_Johns;\
      Pacific=America/Los_Angeles;Pacific SA=America/Santiago;Pakistan=Asia/Karachi;\
      Romance=Europe/Paris;Russian=Europe/Moscow;SA Pacific=America/Bogota;SE Asia=Asia/Bangkok;\
      Singapore=Asia/Singapore;South Africa=Africa/Johannesburg;Taipei=Asia/Taipei;\
      Tokyo=Asia/Tokyo;Turkey=Europe/Istanbul;US Mountain=America/Phoenix;\
      W. Australia=Australia/Perth;W. Central Africa=Africa/Lagos;W. Europe=Europe/Berlin""";

  /** The zone of a value that may come from any of several, of which only the instant is known. */
  private static final String MIXED = "mixed";

  private static final Pattern OFFSET = Pattern.compile("([-+])(\\d\\d):([0-5]\\d)");

  /** A fixed offset is a zone too, named by its minutes, since DuckDB's are whole hours. */
  private static final Pattern MINUTES = Pattern.compile("-?\\d{1,3}");

  private static final int MOST_MINUTES = 14 * 60;

  private TimeZones() {}

  /** The type of a result that may be any of the values. */
  static Type ofAny(Type type, List<Value> values) {
    boolean isMixed =
        type.kind() == Kind.DATETIMEOFFSET
            && values.stream()
                .map(Value::type)
                .anyMatch(each -> each.kind() != Kind.NULL && !each.zone().equals(type.zone()));
    return isMixed ? type.inZone(MIXED) : type;
  }

  /** Holds a time to the offset that its zone has at that instant. */
  static Value withFixedOffset(Value time) {
    String zone = time.type().zone();
    return time.offset() != null || zone.equals("UTC") || zone.equals(MIXED)
        ? time
        : time.withOffset(DatePart.TZOFFSET.of(time));
  }

  /** A time without an offset is taken to be in the zone, and one with an offset is moved to it. */
  static Value at(Value time, String name) {
    return inZone(time, zone(name));
  }

  /** The same for an offset such as {@code '+02:00'}, or one in minutes. */
  static Value atOffset(Value time, String offset) {
    Matcher clock = OFFSET.matcher(offset);
    int minutes = Integer.MAX_VALUE;
    if (clock.matches()) {
      int size = Integer.parseInt(clock.group(2)) * 60 + Integer.parseInt(clock.group(3));
      minutes = clock.group(1).equals("-") ? -size : size;
    } else if (MINUTES.matcher(offset).matches()) {
      minutes = Integer.parseInt(offset);
    }
    if (Math.abs(minutes) > MOST_MINUTES) {
      throw new Refusal(
          "BAD_ARGUMENT", offset + " is no offset", "give '-14:00' to '+14:00', or the minutes");
    }
    return inZone(time, minutes == 0 ? "UTC" : String.valueOf(minutes));
  }

  /** The minutes from UTC, unless they depend on the instant or there are none. */
  private static @Nullable String minutes(Type type, @Nullable String offset) {
    return offset == null && MINUTES.matcher(type.zone()).matches() ? type.zone() : offset;
  }

  private static Value inZone(Value time, String zone) {
    Value known = time.type().isTemporal() ? time : Conversion.implicit(time, Type.DATETIME2);
    Type type = Type.of(Kind.DATETIMEOFFSET).sized(0, known.type().scale()).inZone(zone);
    return known.type().kind() == Kind.DATETIMEOFFSET
        ? new Value(known.sql(), type)
        : instant(Conversion.wallClock(known), type, null);
  }

  /**
   * The instant at which a clock shows this time: at the offset if there is one, else in the type's
   * zone.
   */
  static Value instant(String wallClock, Type type, @Nullable String offset) {
    String minutes = minutes(type, offset);
    if (minutes != null) {
      return new Value(fromUtc(wallClock + " - to_minutes(" + minutes + ")"), type)
          .withOffset(offset);
    }
    return new Value(
        type.zone().equals("UTC")
            ? fromUtc(wallClock)
            : "timezone(" + Quote.text(type.zone()) + ", " + wallClock + ")",
        type);
  }

  /** UTC is reached by counting, since DuckDB's calendars are many times slower. */
  static String wallClock(Value instant) {
    String utc = "make_timestamp(epoch_us(" + instant.sql() + "))";
    String minutes = minutes(instant.type(), instant.offset());
    if (minutes != null) {
      return "(" + utc + " + to_minutes(" + minutes + "))";
    }
    String zone = instant.type().zone();
    if (zone.equals(MIXED)) {
      throw Refusal.unsupported(
          "the local time of values from different time zones",
          "CAST each to datetime2 before they meet, or add AT TIME ZONE after");
    }
    return zone.equals("UTC") ? utc : "timezone(" + Quote.text(zone) + ", " + instant.sql() + ")";
  }

  static String fromUtc(String timestamp) {
    return "make_timestamptz(epoch_us(" + timestamp + "))";
  }

  private static String zone(String name) {
    if (name.equalsIgnoreCase("UTC")) {
      return "UTC";
    }
    if (name.contains("/") && ZoneId.getAvailableZoneIds().contains(name)) {
      return name;
    }
    return Arrays.stream(WINDOWS.split(";", -1))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> name.equalsIgnoreCase(pair[0] + " Standard Time"))
        .map(pair -> pair[1])
        .findFirst()
        .orElseThrow(
            () -> Refusal.unsupported("the time zone '" + name + "'", "name it like 'Asia/Dhaka'"));
  }
}

package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;
import static java.util.stream.Collectors.joining;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Type.Kind;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a date and time by a pattern in .NET's letters, which {@code FORMAT} takes and in which
 * the styles of {@code CONVERT} are told here.
 */
record DatePattern(String pattern) {
  /**
   * Letters from the private use area, for what .NET has none: padding, and a type's own digits.
   */
  private static final String PADDED_DAY = "\uE000";

  private static final String PADDED_HOUR = "\uE001";
  private static final String FRACTION = "\uE002";
  private static final String FRACTION_IF_ANY = "\uE003";

  /** Ends a pattern that tells the time in UTC, and is written as Z. */
  private static final String IN_UTC = "\uE004";

  private static final Pattern PART =
      Pattern.compile("(?s)'[^']*'|\"[^\"]*\"|\\\\.|([yMdHhmsftzFg])\\1*+|.");

  static DatePattern ofStyle(Type type, @Nullable Integer given) {
    int style = given != null ? given : type.isDayCount() ? 0 : 121;
    String year = style >= 100 || Set.of(0, 9, 13, 20, 21, 23, 25).contains(style) ? "yyyy" : "yy";
    String fraction = type.isDayCount() ? ":fff" : FRACTION;
    String named = "MMM " + PADDED_DAY + " yyyy";
    List<String> parts =
        switch (style) {
          case 0, 100 -> List.of(named, " ", PADDED_HOUR + ":mmtt");
          case 1, 101 -> List.of("MM/dd/" + year, "", "");
          case 2, 102 -> List.of(year + ".MM.dd", "", "");
          case 3, 103 -> List.of("dd/MM/" + year, "", "");
          case 4, 104 -> List.of("dd.MM." + year, "", "");
          case 5, 105 -> List.of("dd-MM-" + year, "", "");
          case 6, 106 -> List.of("dd MMM " + year, "", "");
          case 7, 107 -> List.of("MMM dd, " + year, "", "");
          case 8, 24, 108 -> List.of("", "", "HH:mm:ss");
          case 9, 109 -> List.of(named, " ", PADDED_HOUR + ":mm:ss" + fraction + "tt");
          case 10, 110 -> List.of("MM-dd-" + year, "", "");
          case 11, 111 -> List.of(year + "/MM/dd", "", "");
          case 12, 112 -> List.of(year + "MMdd", "", "");
          case 13, 113 -> List.of("dd MMM yyyy", " ", "HH:mm:ss" + fraction);
          case 14, 114 -> List.of("", "", "HH:mm:ss" + fraction);
          case 20, 120 -> List.of("yyyy-MM-dd", " ", "HH:mm:ss");
          case 21, 25, 121 -> List.of("yyyy-MM-dd", " ", "HH:mm:ss" + FRACTION);
          case 22 -> List.of("MM/dd/yy", " ", PADDED_HOUR + ":mm:ss tt");
          case 23 -> List.of("yyyy-MM-dd", "", "");
          case 126, 127 -> List.of("yyyy-MM-dd", "T", "HH:mm:ss" + FRACTION_IF_ANY);
          default -> throw Refusal.unsupported("style " + style + " for a date");
        };
    String pattern =
        switch (type.kind()) {
          case DATE -> parts.get(0);
          case TIME -> parts.get(2).replace(PADDED_HOUR, "h");
          default -> String.join("", parts);
        };
    if (pattern.isEmpty()) {
      throw Refusal.unsupported("style " + style + " for a " + type);
    }
    boolean hasOffset = type.kind() == Kind.DATETIMEOFFSET && !parts.get(2).isEmpty();
    return new DatePattern(
        pattern + (!hasOffset ? "" : style == 127 ? IN_UTC : style == 126 ? "zzz" : " zzz"));
  }

  /** A single letter names one of .NET's patterns for American English. */
  static DatePattern ofFormat(String format) {
    return new DatePattern(
        switch (format) {
          case "d" -> "M/d/yyyy";
          case "D" -> "dddd, MMMM d, yyyy";
          case "g" -> "M/d/yyyy h:mm tt";
          case "G", "" -> "M/d/yyyy h:mm:ss tt";
          case "t" -> "h:mm tt";
          case "T" -> "h:mm:ss tt";
          case "s" -> "yyyy-MM-ddTHH:mm:ss";
          case "u" -> "yyyy-MM-dd HH:mm:ss" + IN_UTC;
          case "o", "O" -> "yyyy-MM-ddTHH:mm:ss.fffffffK";
          case "y", "Y" -> "MMMM yyyy";
          default -> {
            if (format.length() == 1) {
              throw Refusal.unsupported("the format '" + format + "' for a date");
            }
            yield format;
          }
        });
  }

  String format(Value value) {
    Value told = pattern.endsWith(IN_UTC) ? value.inUtc() : value;
    return told.share(
        shared ->
            PART.matcher(pattern)
                .results()
                .map(part -> part(part.group(), shared))
                .collect(joining(" || ", "(", ")")));
  }

  private static String part(String letters, Value value) {
    String time = Conversion.wallClock(value);
    int digits = value.type().scale();
    return switch (letters.substring(0, 1)) {
      case "'", "\"" -> Quote.text(letters.replaceAll("(?s)^.|.$", ""));
      case "\\" -> Quote.text(letters.substring(1));
      case "%" -> "''";
      case PADDED_DAY -> "lpad(" + strftime(time, "%-d") + ", 2, ' ')";
      case PADDED_HOUR -> "lpad(" + strftime(time, "%-I") + ", 2, ' ')";
      case FRACTION -> digits == 0 ? "''" : "'.' || " + fraction(time, digits);
      case FRACTION_IF_ANY ->
          "regexp_replace('.' || " + fraction(time, digits) + ", '^\\.0*$', '')";
      case "f" -> fraction(time, letters.length());
      case "y", "M", "d", "H", "h", "m", "s", "t", "F", "g" -> strftime(time, code(letters));
      case IN_UTC -> "'Z'";
      case "K" -> value.type().kind() == Kind.DATETIMEOFFSET ? offset(value, 3) : "''";
      case "z" -> offset(value, letters.length());
      default -> Quote.text(letters);
    };
  }

  private static String code(String letters) {
    return switch (letters) {
      case "yyyy", "yyy" -> "%Y";
      case "yy" -> "%y";
      case "MMMM" -> "%B";
      case "MMM" -> "%b";
      case "MM" -> "%m";
      case "M" -> "%-m";
      case "dddd" -> "%A";
      case "ddd" -> "%a";
      case "dd" -> "%d";
      case "d" -> "%-d";
      case "HH" -> "%H";
      case "H" -> "%-H";
      case "hh" -> "%I";
      case "h" -> "%-I";
      case "mm" -> "%M";
      case "m" -> "%-M";
      case "ss" -> "%S";
      case "s" -> "%-S";
      case "tt" -> "%p";
      default -> throw Refusal.unsupported("'" + letters + "' in a date's format");
    };
  }

  private static String offset(Value value, int letters) {
    if (letters != 3) {
      throw Refusal.unsupported("'" + "z".repeat(letters) + "' in a date's format", "write zzz");
    }
    return fill(
        "printf('%s%02d:%02d', CASE WHEN #0 < 0 THEN '-' ELSE '+' END, abs(#0) // 60, abs(#0) % 60)",
        DatePart.TZOFFSET.of(value));
  }

  private static String fraction(String time, int digits) {
    return "rpad(" + strftime(time, "%f") + ", " + digits + ", '0')";
  }

  private static String strftime(String time, String code) {
    return "strftime(" + time + ", '" + code + "')";
  }
}

package io.wadi.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells out the control characters in data, which must not move the cursor or command a terminal.
 */
final class Terminal {
  private static final Pattern CONTROL = Pattern.compile("(?!\\r\\n)[\\p{Cc}&&[^\\n\\t]]");

  private Terminal() {}

  /** Keeps line ends and tabs. */
  static String lines(String data) {
    return CONTROL
        .matcher(data)
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted((int) found.group().charAt(0))));
  }

  static String oneLine(String data) {
    return lines(data.replace("\r", "\\r").replace("\n", "\\n").replace("\t", "\\t"));
  }
}

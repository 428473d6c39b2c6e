package io.wadi.camel.reload;

import java.util.List;

/** The habits that spoil a route file. */
final class YamlHabits {
  /** It comes with text from a web page, and YAML then complains of some other line. */
  private static final Habit NO_BREAK_SPACE =
      new Habit("\u00a0", "BAD_ROUTE: a no-break space is no space to YAML");

  /**
   * YAML takes the first for a comment, which leaves the option empty, and the second for a map.
   */
  private static final Habit UNQUOTED =
      new Habit(
          "^[\\s-]*+[\\w.-]++:\\s++(#(property|class|bean|type):|\\{\\{)",
          "BAD_ROUTE: a value that starts with # or {{ needs quotes");

  private YamlHabits() {}

  /** Those that may be why YAML could not parse the text. */
  static List<Problem> inBroken(String file, String text) {
    return Habit.find(List.of(NO_BREAK_SPACE, UNQUOTED), file, text);
  }

  /** Looks only where a field starts, since a block of text may hold anything. */
  static List<Problem> inParsed(String file, String text, List<Entry> entries) {
    return Habit.find(List.of(UNQUOTED), file, text).stream()
        .filter(found -> entries.stream().anyMatch(entry -> entry.lines().contains(found.line())))
        .toList();
  }
}

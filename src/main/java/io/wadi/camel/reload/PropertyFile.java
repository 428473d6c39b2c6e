package io.wadi.camel.reload;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A property file as Java reads it, but for the ways in which that changes what was meant. */
record PropertyFile(String text) {
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:[\\\\tnrf:=#! \"']|u\\p{XDigit}{4}|$)");
  private static final Pattern WINDOWS_PATH = Pattern.compile("\\b[A-Za-z]:\\\\[a-z]");
  private static final Pattern BLANKS_AT_END = Pattern.compile("(?m)(\\\\.)|[ \\t]++$|([ \\t]++)");
  private static final List<Habit> HABITS =
      List.of(
          new Habit(PropertyFile::hasLoneBackslash, "BAD_PROPERTIES: write each backslash twice"),
          new Habit(
              "^\\s*export\\s+\\w",
              "BAD_PROPERTIES: 'export' is for a shell; here, write a line like a.name=value"),
          new Habit(
              "^[^=:]*+[=:]\\s*+(\"[^\"]*\"|'[^']*')\\s*$",
              "BAD_PROPERTIES: the quotes would be part of the value; remove them, or put a backslash before the first"),
          new Habit(
              "[^\\s=:]\\s++#|\\s#\\s",
              "BAD_PROPERTIES: a comment needs a line of its own; in a value, write \\# after a blank"),
          new Habit(
              "^[^=:]*\u00a0|^[^=:]*+[=:]\\s*+\u00a0|\u00a0\\s*$",
              "BAD_PROPERTIES: a no-break space would be part of the name or value; remove it"));

  /** Blanks at the end of a line cannot be seen, and count only after a backslash. */
  Map<String, String> values() {
    Properties loaded = new Properties();
    try {
      loaded.load(new StringReader(BLANKS_AT_END.matcher(text).replaceAll("$1$2")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return loaded.stringPropertyNames().stream()
        .collect(Collectors.toMap(key -> key, loaded::getProperty));
  }

  /** In the order of their lines. */
  List<String> keys() {
    Map<String, Integer> lines =
        values().keySet().stream().collect(Collectors.toMap(key -> key, this::lineOf));
    return lines.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  List<Problem> mistakes(String name) {
    return Habit.find(HABITS, name, text);
  }

  /** The first that sets it; zero if none does. */
  int lineOf(String key) {
    return linesThatSet(key).indexOf(true) + 1;
  }

  /** The one whose value counts. */
  int lastLineOf(String key) {
    return linesThatSet(key).lastIndexOf(true) + 1;
  }

  private List<Boolean> linesThatSet(String key) {
    Pattern start = Pattern.compile("\\s*" + Pattern.quote(key) + "([\\s=:]|$)");
    return text.lines().map(line -> start.matcher(line).lookingAt()).toList();
  }

  /** Java would drop it, or read C:\temp with a tab in it. */
  private static boolean hasLoneBackslash(String line) {
    return WINDOWS_PATH.matcher(line).find() || ESCAPE.matcher(line).replaceAll("").contains("\\");
  }
}

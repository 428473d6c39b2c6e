package io.wadi.camel.reload;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A property file as Java reads it, but for two ways in which that changes what was meant. */
record PropertyFile(String text) {
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:[\\\\tnrf:=#! ]|u\\p{XDigit}{4}|$)");
  private static final Pattern WINDOWS_PATH = Pattern.compile("\\b[A-Za-z]:\\\\[a-z]");
  private static final Pattern BLANKS_AT_END = Pattern.compile("(?m)(\\\\.)|[ \\t]++$|([ \\t]++)");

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

  /** Where Java would drop a backslash, or read C:\temp with a tab in it; zero if nowhere. */
  int lineOfLoneBackslash() {
    return firstLine(
        line ->
            !line.matches("\\s*[#!].*")
                && (WINDOWS_PATH.matcher(line).find()
                    || ESCAPE.matcher(line).replaceAll("").contains("\\")));
  }

  /** Zero if it is not set here. */
  int lineOf(String key) {
    return firstLine(Pattern.compile("^\\s*" + Pattern.quote(key) + "([\\s=:]|$)").asPredicate());
  }

  private int firstLine(Predicate<String> test) {
    return text.lines().map(test::test).toList().indexOf(true) + 1;
  }
}

package io.wadi.console.edit;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes one property in a file's text, where {@code Properties.store} would drop comments. */
final class PropertiesText {
  /** A comment, or a line with those that its closing backslashes carry on to. */
  private static final Pattern ENTRY =
      Pattern.compile("(?:[ \\t]*+[#!][^\\r\\n]*+|(?:[^\\\\\\r\\n]++|\\\\(?:\\R|.)?)*+)\\r?\\n?");

  private PropertiesText() {}

  /** With no value, removes the property. */
  static String with(String text, String key, @Nullable String value) {
    StringBuilder result = new StringBuilder();
    String line = value == null ? null : key + "=" + escape(value);
    for (String entry : ENTRY.matcher(text).results().map(MatchResult::group).toList()) {
      if (!sets(entry, key)) {
        result.append(entry);
      } else if (line != null) {
        result.append(line).append(YamlText.lineEnd(text));
        line = null;
      }
    }
    return line == null ? result.toString() : append(result.toString(), line);
  }

  static String append(String text, String line) {
    String end = YamlText.lineEnd(text);
    String closed = text.isEmpty() || text.endsWith("\n") ? text : text + end;
    // After a closing backslash, the new line would be taken for the rest of the last.
    return closed + (closed.endsWith("\\" + end) ? end : "") + line + end;
  }

  private static boolean sets(String entry, String key) {
    Properties one = new Properties();
    try {
      one.load(new StringReader(entry));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return one.containsKey(key);
  }

  private static String escape(String value) {
    return value
        .replace("\\", "\\\\")
        .replace("\n", "\\n")
        .replace("\r", "\\r")
        .replace("\t", "\\t")
        .replace("\f", "\\f")
        .replace(" #", " \\#")
        .replaceAll("^[ \"']| \\z", "\\\\$0");
  }
}

package io.wadi.lake.query;

import io.wadi.event.ConfigurationException;
import io.wadi.lake.duck.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts DuckDB's SQL into tokens, which is enough to split a script and to replace a name. */
public final class DuckTokens {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(\\s++|--[^\\r\\n]*+)|/\\*|[eE]'(?:[^'\\\\]++|\\\\.|'')*+'?|'(?:[^']++|'')*+'?|\"(?:[^\"]++|\"\")*+\"?"
              + "|[$?]\\d++|(\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*+)?\\$)|[\\w[^\\x00-\\x7F]][\\w$[^\\x00-\\x7F]]*+|.");
  private static final Pattern COMMENT_EDGE = Pattern.compile("/\\*|\\*/");

  /** Its place is counted in Java's characters. */
  record Token(String text, int start, int end) {
    boolean is(String word) {
      return text.equalsIgnoreCase(word);
    }

    String name() {
      return text.startsWith("\"") ? text.replaceAll("^\"|\"$", "").replace("\"\"", "\"") : text;
    }
  }

  private DuckTokens() {}

  /** Leaves out spaces and comments. */
  static List<Token> of(String sql) {
    List<Token> tokens = new ArrayList<>();
    Matcher token = TOKEN.matcher(sql);
    for (int at = 0; token.find(at); ) {
      at = token.end();
      if (token.group(2) != null) {
        int closer = sql.indexOf(token.group(2), at);
        at = closer < 0 ? sql.length() : closer + token.group(2).length();
      }
      if (token.group().equals("/*")) {
        at = endOfComment(sql, at);
      } else if (token.group(1) == null) {
        tokens.add(new Token(sql.substring(token.start(), at), token.start(), at));
      }
    }
    return tokens;
  }

  /** A query without the semicolon that may close it, so that it can stand inside another. */
  public static String unclosed(String sql) {
    List<Token> tokens = of(sql);
    boolean isClosed = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";");
    return isClosed ? sql.substring(0, tokens.get(tokens.size() - 1).start()) : sql;
  }

  /** With constants for its parameters, since only then can DuckDB show its plan. */
  static String withValues(String sql, List<? extends @Nullable Object> parameters) {
    StringBuilder filled = new StringBuilder();
    int copied = 0;
    int highest = 0;
    for (Token token : of(sql)) {
      if (token.text().matches("\\?|[$?]\\d{1,9}")) {
        int number = token.is("?") ? highest + 1 : Integer.parseInt(token.text().substring(1));
        highest = Math.max(highest, number);
        if (number < 1 || number > parameters.size()) {
          throw new ConfigurationException(
              "BAD_PARAMETER", "parameter " + number + " has no value");
        }
        filled
            .append(sql, copied, token.start())
            .append(' ')
            .append(Quote.value(parameters.get(number - 1)))
            .append(' ');
        copied = token.end();
      }
    }
    return filled.append(sql, copied, sql.length()).toString();
  }

  private static int endOfComment(String sql, int from) {
    Matcher edge = COMMENT_EDGE.matcher(sql).region(from, sql.length());
    int depth = 1;
    while (depth > 0 && edge.find()) {
      depth += edge.group().equals("/*") ? 1 : -1;
    }
    return depth == 0 ? edge.end() : sql.length();
  }
}

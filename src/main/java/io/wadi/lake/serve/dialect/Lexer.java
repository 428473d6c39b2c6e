package io.wadi.lake.serve.dialect;

import io.wadi.lake.serve.dialect.Token.Kind;
import io.wadi.lake.serve.wire.Message;
import io.wadi.lake.serve.wire.SqlState;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits PostgreSQL's text into statements and tokens, and drops its comments. */
public final class Lexer {
  private static final int MAX_TOKENS = 100_000;
  private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
  private static final Pattern BLANK = Pattern.compile("[\\s\\uFEFF]+|--[^\\r\\n]*");
  private static final Pattern WORD = Pattern.compile("[" + LETTER + "][" + LETTER + "0-9$]*");
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]\\d)?\\w*|[bBxX]'\\p{XDigit}*'");
  private static final Pattern PARAMETER = Pattern.compile("\\$(\\d{1,5})");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$\\w*\\$");
  private static final Pattern QUOTE = Pattern.compile("([eEnN]?)'");
  private static final Pattern SYMBOL =
      Pattern.compile("(?s)::|:=|(?:(?!--|/\\*)[-+*/<>=~!@#%^&|`?]){1,63}|.");
  private static final Pattern CODE = Pattern.compile("u\\p{XDigit}{4}|U000\\p{XDigit}{5}");
  private static final Pattern BYTE = Pattern.compile("([0-7]{1,3})|x(\\p{XDigit}{1,2})");
  private static final Pattern NEXT_BYTE = Pattern.compile("\\\\(?:" + BYTE + ")");

  private final String sql;
  private final Matcher matcher;
  private final List<Token> tokens = new ArrayList<>();
  private int position;

  private Lexer(String sql) {
    this.sql = sql;
    this.matcher = BLANK.matcher(sql);
  }

  /** Leaves out empty statements. */
  public static List<List<Token>> statements(String sql) {
    Lexer lexer = new Lexer(sql);
    while (lexer.position < sql.length()) {
      lexer.next();
    }
    List<Token> tokens = lexer.tokens;
    List<List<Token>> statements = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= tokens.size(); end++) {
      if (end == tokens.size() || tokens.get(end).is(";")) {
        if (end > start) {
          statements.add(tokens.subList(start, end));
        }
        start = end + 1;
      }
    }
    return statements;
  }

  private void next() {
    if (takes(BLANK)) {
      return;
    }
    if (sql.startsWith("/*", position)) {
      skipComment();
    } else if (takes(QUOTE)) {
      add(Kind.STRING, quoted('\'', matcher.group(1).equalsIgnoreCase("e")));
    } else if (takes(NUMBER)) {
      add(Kind.NUMBER, matcher.group());
    } else if (takes(WORD)) {
      // After a dot it may be the field of a JSON value, where case counts.
      boolean member = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is(".");
      add(Kind.WORD, member ? matcher.group() : matcher.group().toLowerCase(Locale.ROOT));
    } else if (takes(PARAMETER)) {
      add(Kind.PARAMETER, matcher.group(1));
    } else if (takes(DOLLAR_QUOTE)) {
      int end = sql.indexOf(matcher.group(), position);
      require(end >= 0, "dollar-quoted string");
      add(Kind.STRING, sql.substring(position, end));
      position = end + matcher.group().length();
    } else if (takes(SYMBOL)) {
      boolean name = matcher.group().equals("\"");
      add(name ? Kind.QUOTED_NAME : Kind.SYMBOL, name ? quoted('"', false) : matcher.group());
    }
  }

  private boolean takes(Pattern pattern) {
    boolean found = matcher.usePattern(pattern).region(position, sql.length()).lookingAt();
    position = found ? matcher.end() : position;
    return found;
  }

  private void add(Kind kind, String text) {
    if (tokens.size() == MAX_TOKENS) {
      throw SqlState.PAST_LIMIT.error("a query has more than " + MAX_TOKENS + " words and signs");
    }
    tokens.add(new Token(kind, text));
  }

  private void skipComment() {
    int depth = 0;
    do {
      require(position < sql.length(), "/* comment");
      int change = sql.startsWith("/*", position) ? 1 : sql.startsWith("*/", position) ? -1 : 0;
      depth += change;
      position += change == 0 ? 1 : 2;
    } while (depth > 0);
  }

  private String quoted(char quote, boolean backslashes) {
    StringBuilder value = new StringBuilder();
    while (true) {
      require(position < sql.length(), "quoted text");
      char c = sql.charAt(position++);
      boolean more = position < sql.length();
      if (c == '\\' && backslashes && more) {
        value.append(escaped());
      } else if (c != quote) {
        value.append(c);
      } else if (more && sql.charAt(position) == quote) {
        value.append(sql.charAt(position++));
      } else {
        return value.toString();
      }
    }
  }

  private String escaped() {
    if (takes(CODE)) {
      return Character.toString(Integer.parseInt(matcher.group().substring(1), 16));
    }
    if (!takes(BYTE)) {
      char c = sql.charAt(position++);
      int control = "bfnrt".indexOf(c);
      return String.valueOf(control < 0 ? c : "\b\f\n\r\t".charAt(control));
    }
    // A letter may be spelt as several bytes of UTF-8.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    do {
      String octal = matcher.group(1);
      bytes.write(
          octal != null ? Integer.parseInt(octal, 8) : Integer.parseInt(matcher.group(2), 16));
    } while (takes(NEXT_BYTE));
    return Message.utf8(bytes.toByteArray());
  }

  private static void require(boolean closed, String what) {
    if (!closed) {
      throw SqlState.SYNTAX_ERROR.error("unterminated " + what);
    }
  }
}

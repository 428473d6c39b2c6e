package io.wadi.saql.function;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of REGEXMATCH. ECMAScript has look-arounds and back references, which need
 * backtracking, so a match gets a budget of steps.
 */
final class Regex {
  private static final Pattern QUANTIFIER = Pattern.compile("\\{\\d+(,\\d*)?}");

  /** Null for an invalid pattern, which matches nothing. */
  private final @Nullable Pattern pattern;

  Regex(String source) {
    Steps.checkLength(source);
    pattern = compile(source);
  }

  private static @Nullable Pattern compile(String source) {
    try {
      return Pattern.compile(
          toJava(source), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      return null;
    }
  }

  /** Escapes what is a plain character in ECMAScript but has a meaning in Java. */
  private static String toJava(String source) {
    StringBuilder java = new StringBuilder();
    boolean inClass = false;
    int at = 0;
    while (at < source.length()) {
      char c = source.charAt(at);
      if (c == '\\') {
        boolean isProperty = source.regionMatches(true, at + 1, "p{", 0, 2);
        int end = Math.min(source.length(), at + (isProperty ? 3 : 2));
        java.append(source, at, end);
        at = end;
      } else if (!inClass && source.startsWith("[^]", at)) {
        java.append('.');
        at += 3;
      } else {
        boolean isPlain =
            inClass
                ? c == '[' || c == '&'
                : c == '{' && !QUANTIFIER.matcher(source).region(at, source.length()).lookingAt();
        java.append(isPlain ? "\\" : "").append(c);
        inClass = inClass ? c != ']' : c == '[';
        at++;
      }
    }
    return java.toString();
  }

  /** The index of the first match, or -1. */
  int find(String text) {
    if (pattern == null) {
      return -1;
    }
    try {
      // With transparent bounds a look-around asks for the length, so it too uses up the budget.
      Matcher matcher = pattern.matcher(new Metered(text)).useTransparentBounds(true);
      return matcher.find() ? matcher.start() : -1;
    } catch (StackOverflowError e) {
      throw Steps.tooMany();
    }
  }

  private static final class Metered implements CharSequence {
    private final String text;
    private final Steps steps;

    Metered(String text) {
      this.text = text;
      this.steps = new Steps(text);
    }

    private String step() {
      steps.take();
      return text;
    }

    @Override
    public char charAt(int index) {
      return step().charAt(index);
    }

    @Override
    public int length() {
      return step().length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}

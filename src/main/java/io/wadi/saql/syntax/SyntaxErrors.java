package io.wadi.saql.syntax;

import static java.util.Map.entry;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Words a syntax error, with a guess at what its author meant. */
record SyntaxErrors(List<Token> tokens, Mistakes mistakes) {
  private static final int MOST_EXPECTED = 4;
  private static final List<String> CLAUSE_WORDS =
      List.of(
          ("SELECT FROM WHERE GROUP HAVING INTO UNION JOIN TIMESTAMP PARTITION WITH BETWEEN CROSS"
                  + " APPLY LIMIT DURATION WHEN THEN")
              .split(" "));
  private static final Pattern SUBSCRIPT = Pattern.compile("\\[(\\d+|'.*'|\".*\")]");
  private static final String UNCLOSED = "this is never closed";
  private static final String STRAIGHT_QUOTES = "use straight quotes: 'text' or \"name\"";
  private static final String SUBQUERY = "a subquery can stand only after FROM or JOIN";
  private static final Pattern TAKES_SUBQUERY = Pattern.compile("(?i)(EXISTS|ANY|SOME)\\(SELECT");
  private static final Pattern SET_OPERATOR =
      Pattern.compile("(?is)(EXCEPT|INTERSECT)\\(?SELECT.*");
  private static final String BRACKETS = "write a name that holds such a sign in [brackets]";

  /** By the token that did not fit, alone or joined to its neighbour. */
  private static final Map<String, String> HABITS =
      Map.ofEntries(
          entry("'", UNCLOSED),
          entry("\"", UNCLOSED),
          entry("[", UNCLOSED),
          entry("/*", UNCLOSED),
          entry("‘", STRAIGHT_QUOTES),
          entry("“", STRAIGHT_QUOTES),
          entry("`", "write a name in [brackets]"),
          entry("-", "write a name that holds a hyphen in [brackets]"),
          entry("$", BRACKETS),
          entry("@", BRACKETS),
          entry("==", "compare with a single ="),
          entry("&&", "write AND"),
          entry("||", "write OR, or join strings with CONCAT"),
          entry("//", "a comment starts with --"),
          entry("(SELECT", SUBQUERY),
          entry("ROWSBETWEEN", "bound the rows by time, as in OVER (LIMIT DURATION(minute, 5))"),
          entry("TIMEZONE", "all times are UTC; shift one with DATEADD or a JavaScript function"),
          entry("INTO", "INTO stands once, between the select list and FROM"),
          entry("TIMESTAMPBY", "TIMESTAMP BY stands right after its input's name or alias"));

  /**
   * Refuses {@code a[0]} and {@code 5min}, which the grammar would take for a value and its alias.
   */
  void checkTouchingTokens() {
    for (int i = 1; i < tokens.size(); i++) {
      Token before = tokens.get(i - 1);
      Token token = tokens.get(i);
      if (before.getStopIndex() + 1 != token.getStartIndex()) {
        continue;
      }
      if (isOfType(before, SaqlLexer.INTEGER, SaqlLexer.FLOAT)
          && isOfType(token, SaqlLexer.IDENTIFIER)) {
        Span at = new Span(before.getStartIndex(), token.getStopIndex() + 1);
        add(at, "numbers are decimal; write a name that starts with a digit in [brackets]");
      } else if (isOfType(before, SaqlLexer.IDENTIFIER, SaqlLexer.QUOTED)
          && SUBSCRIPT.matcher(token.getText()).matches()) {
        add(Span.of(token), "write GetArrayElement(array, 0) or record.[name]");
      }
    }
  }

  /** Refuses T-SQL that the grammar would take for a name and the start of another statement. */
  void checkInnerSelects() {
    for (Token token : tokens) {
      if (!isOfType(token, SaqlLexer.IDENTIFIER) || isOfType(beside(token, -1), SaqlLexer.AS)) {
        continue;
      }
      String words = token.getText() + beside(token, 1).getText() + beside(token, 2).getText();
      if (TAKES_SUBQUERY.matcher(words).matches()) {
        add(Span.of(token), SUBQUERY);
      } else if (SET_OPERATOR.matcher(words).matches()) {
        add(Span.of(token), "only UNION combines selects; use a JOIN, or a LEFT JOIN and IS NULL");
      }
    }
  }

  void report(RecognitionException cause) {
    Token found = cause.getOffendingToken();
    Token before = beside(found, -1);
    // A misspelt keyword is often taken for an alias, so that only the word after it is refused.
    for (Token suspect : List.of(found, before)) {
      Optional<String> meant = Spelling.suggest(suspect.getText(), CLAUSE_WORDS);
      if (isOfType(suspect, SaqlLexer.IDENTIFIER) && meant.isPresent()) {
        add(Span.of(suspect), meant.get());
        return;
      }
    }
    String advice = habit(found).orElseGet(() -> expectation(found, cause));
    if (isOfType(found, Token.EOF)) {
      mistakes.add(Span.of(before), "SYNTAX", "the query ends too soon", advice);
    } else {
      add(Span.of(found), advice);
    }
  }

  private Optional<String> habit(Token found) {
    String text = found.getText();
    return Stream.of(
            found.getTokenIndex() == 0 ? text : beside(found, -1).getText() + text,
            text + beside(found, 1).getText(),
            text)
        .flatMap(key -> Stream.ofNullable(HABITS.get(key.toUpperCase(Locale.ROOT))))
        .findFirst();
  }

  private String expectation(Token found, RecognitionException cause) {
    IntervalSet expected = cause.getExpectedTokens();
    boolean isAtStart =
        !(cause instanceof NoViableAltException several) || several.getStartToken().equals(found);
    if (isAtStart && expected.contains(Token.EOF)) {
      return found.getText().equals(",")
          ? "a statement ends before it; to add a source, write JOIN .. ON"
          : "a statement ends before it; look for a missing comma or keyword, or a clause out of order";
    }
    if (isAtStart && expected.size() <= MOST_EXPECTED) {
      return expected.toList().stream()
          .map(type -> SaqlLexer.VOCABULARY.getDisplayName(type))
          .map(name -> name.equals("'FROM'") ? "a comma or 'FROM'" : name)
          .collect(Collectors.joining(" or ", "expected ", ""));
    }
    if (beside(found, -1).getText().equals(",")) {
      return "remove the comma before it, or if this is a name, write it in [brackets]";
    }
    return isAtStart && expected.contains(SaqlLexer.STRING)
        ? "expected a name or a value; write a reserved word in [brackets] to use it as a name"
        : "look for a missing comma, bracket, operator or keyword at this place";
  }

  /** The first and last tokens are their own neighbours. */
  private Token beside(Token token, int step) {
    return tokens.get(Math.max(0, Math.min(tokens.size() - 1, token.getTokenIndex() + step)));
  }

  private static boolean isOfType(Token token, Integer... types) {
    return List.of(types).contains(token.getType());
  }

  private void add(Span at, String advice) {
    mistakes.add(at, "SYNTAX", "'" + mistakes.quote(at) + "' was not expected here", advice);
  }
}

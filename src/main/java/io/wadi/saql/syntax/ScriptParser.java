package io.wadi.saql.syntax;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses a query. After a syntax error it goes on at the next SELECT, to report each one. */
public final class ScriptParser {
  /** How deep brackets, CASE, NOT and signs may nest. */
  private static final int DEEPEST = 100;

  private final Mistakes mistakes;
  private final CommonTokenStream tokens;
  private final SaqlParser parser;
  private final SyntaxErrors errors;

  private ScriptParser(String text, Mistakes mistakes) {
    this.mistakes = mistakes;
    tokens = new CommonTokenStream(new ScriptLexer(text));
    tokens.fill();
    errors = new SyntaxErrors(tokens.getTokens(), mistakes);
    parser = new SaqlParser(tokens);
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
  }

  /** Throws the report if the text is not grammatical; lesser mistakes are only collected. */
  public static Script parse(String text, Mistakes mistakes) {
    return new ScriptParser(text, mistakes).parse();
  }

  private Script parse() {
    checkNesting();
    errors.checkTouchingTokens();
    errors.checkInnerSelects();
    try {
      SaqlParser.ScriptContext tree = parser.script();
      mistakes.throwIfAny();
      return new ScriptBuilder(mistakes).script(tree);
    } catch (ParseCancellationException first) {
      int next = report(first);
      while (next < tokens.size()) {
        next = tokens.get(next).getType() == SaqlLexer.SELECT ? resume(next) : next + 1;
      }
      mistakes.throwIfAny();
      throw first;
    }
  }

  private int resume(int start) {
    parser.reset();
    tokens.seek(start);
    try {
      return parser.resumption().stop.getTokenIndex();
    } catch (ParseCancellationException e) {
      return Math.max(report(e), start + 1);
    }
  }

  /** Comes before parsing, since the parser and all that follows it recurse. */
  private void checkNesting() {
    Deque<Integer> outer = new ArrayDeque<>();
    int base = 0;
    int depth = 0;
    String previous = "";
    for (Token token : tokens.getTokens()) {
      String text = token.getText().toUpperCase(Locale.ROOT);
      boolean isName = previous.equals(".") || previous.equals("AS");
      switch (isName && !text.equals("(") ? "" : text) {
        case "(", "CASE" -> {
          outer.push(base);
          base = ++depth;
        }
        case ")", "END" -> depth = base = outer.isEmpty() ? 0 : outer.pop();
        case "NOT", "-", "+", "~" -> depth++;
        default -> depth = base;
      }
      if (depth > DEEPEST) {
        throw mistakes.fatal(
            Span.of(token),
            "QUERY_TOO_DEEP",
            "the query nests more than " + DEEPEST + " levels deep",
            "move a part of it into a WITH step");
      }
      previous = text;
    }
  }

  /** Gives the index of the token that did not fit. */
  private int report(ParseCancellationException failure) {
    RecognitionException cause = (RecognitionException) requireNonNull(failure.getCause());
    errors.report(cause);
    return cause.getOffendingToken().getTokenIndex();
  }
}

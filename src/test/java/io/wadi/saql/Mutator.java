package io.wadi.saql;

import io.wadi.event.Struct;
import io.wadi.saql.function.ScalarFunction;
import io.wadi.saql.function.ScalarFunctions;
import io.wadi.saql.geo.GeoFunctions;
import io.wadi.saql.syntax.SaqlLexer;
import io.wadi.saql.syntax.SaqlParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.Trees;

/** Changes queries at random, with the tokens and phrases of other queries, and events too. */
final class Mutator {
  private static final List<String> LITERALS =
      List.of(
          ("NULL;0;-1;0.5;7;9223372036854775807;-9223372036854775808;1e308;4.9e-324;'';'a';'1';'[';"
                  + "'😀';'0001-01-01';'9999-12-31T23:59:59.9999999Z';'POINT (1 2)';TRUE;"
                  + "System.Timestamp();COUNT(*);JSON_PARSE('{\"a\":[1,null]}')")
              .split(";"));
  private static final List<String> STRAYS = List.of("'", "[", "\"", "/*", "😀", "\r\n", "\0", "");
  private static final Struct VALUES =
      Driver.record(
          """
          {'a':null, 'b':0, 'c':-1.5, 'd':9223372036854775807, 'e':1e308, 'f':'', 'g':'x', 'h':true,
           'i':[], 'j':[null,{'a':1}], 'k':{}, 'l':'0001-01-01', 'm':'9999-12-31T23:59:59.9999999Z'}
          """);
  private static final List<ScalarFunction> FUNCTIONS =
      Stream.concat(ScalarFunctions.all().stream(), GeoFunctions.all().stream()).toList();

  /** What one rule of the grammar took, as a range of tokens. */
  private record Phrase(int rule, int start, int end) {}

  private final Random random;
  private final List<String> words = new ArrayList<>();
  private final Map<Integer, List<String>> phrases = new HashMap<>();

  Mutator(List<String> queries, Random random) {
    this.random = random;
    for (String query : queries) {
      List<String> tokens = tokens(query);
      words.addAll(tokens);
      for (Phrase phrase : phrases(query)) {
        phrases.computeIfAbsent(phrase.rule, rule -> new ArrayList<>()).add(text(tokens, phrase));
      }
    }
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Mostly gives a syntax error. */
  String byToken(String query) {
    List<String> tokens = tokens(query);
    int at = random.nextInt(tokens.size());
    switch (random.nextInt(5)) {
      case 0 -> tokens.remove(at);
      case 1 -> tokens.add(at, pick(words));
      case 2 -> tokens.set(at, pick(words));
      case 3 -> tokens.set(at, pick(STRAYS));
      default -> tokens.subList(at, tokens.size()).clear();
    }
    return String.join(" ", tokens);
  }

  /** Replaces a phrase by another of the same rule, so that the query stays grammatical. */
  String byGrammar(String query) {
    List<String> tokens = tokens(query);
    List<Phrase> own = phrases(query);
    Phrase old = pick(own);
    List<String> alike =
        own.stream().filter(one -> one.rule == old.rule).map(one -> text(tokens, one)).toList();
    String replacement =
        switch (random.nextInt(old.rule == SaqlParser.RULE_operand ? 6 : 2)) {
          case 0 -> pick(alike);
          case 1 -> pick(phrases.getOrDefault(old.rule, alike));
          case 2 -> pick(LITERALS);
          case 3 -> pick(alike) + pick(List.of(" + ", " / ", " * ", " & ")) + operand(alike);
          case 4 -> "LAG(" + pick(alike) + ") OVER (LIMIT DURATION(second, 30))";
          default -> call(alike);
        };
    tokens.subList(old.start, old.end).clear();
    tokens.add(old.start, replacement);
    return String.join(" ", tokens);
  }

  private String call(List<String> operands) {
    ScalarFunction function = pick(FUNCTIONS);
    return Stream.generate(() -> operand(operands))
        .limit(function.fewest())
        .collect(Collectors.joining(", ", function.name() + "(", ")"));
  }

  private String operand(List<String> operands) {
    return pick(random.nextBoolean() ? operands : LITERALS);
  }

  /** Now and then a field gets a value of any type. */
  Struct event(Struct fields) {
    Object[] values = new Object[fields.shape().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          random.nextInt(12) == 0 ? VALUES.get(pick(VALUES.shape().names())) : fields.get(i);
    }
    return new Struct(fields.shape(), values);
  }

  private static String text(List<String> tokens, Phrase phrase) {
    return String.join(" ", tokens.subList(phrase.start, phrase.end));
  }

  private static List<String> tokens(String query) {
    return new SaqlLexer(CharStreams.fromString(query))
        .getAllTokens().stream().map(Token::getText).collect(Collectors.toList());
  }

  private static List<Phrase> phrases(String query) {
    SaqlParser parser =
        new SaqlParser(new CommonTokenStream(new SaqlLexer(CharStreams.fromString(query))));
    parser.removeErrorListeners();
    List<Phrase> found = new ArrayList<>();
    for (ParseTree tree : Trees.getDescendants(parser.script())) {
      if (tree instanceof ParserRuleContext rule
          && rule.getParent() != null
          && rule.exception == null) {
        found.add(
            new Phrase(
                rule.getRuleIndex(), rule.start.getTokenIndex(), rule.stop.getTokenIndex() + 1));
      }
    }
    return found;
  }
}

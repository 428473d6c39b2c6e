package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;
import static java.util.stream.Collectors.joining;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.TSqlParser.BetweenContext;
import io.wadi.lake.tsql.TSqlParser.ComparatorContext;
import io.wadi.lake.tsql.TSqlParser.ComparisonContext;
import io.wadi.lake.tsql.TSqlParser.ConditionContext;
import io.wadi.lake.tsql.TSqlParser.ConjunctionContext;
import io.wadi.lake.tsql.TSqlParser.ExpressionContext;
import io.wadi.lake.tsql.TSqlParser.InQueryContext;
import io.wadi.lake.tsql.TSqlParser.IsDistinctContext;
import io.wadi.lake.tsql.TSqlParser.IsNullContext;
import io.wadi.lake.tsql.TSqlParser.LikeContext;
import io.wadi.lake.tsql.TSqlParser.NegationContext;
import io.wadi.lake.tsql.TSqlParser.PredicateContext;
import io.wadi.lake.tsql.TSqlParser.QuantifiedContext;
import io.wadi.lake.tsql.TSqlParser.QueryContext;
import io.wadi.lake.tsql.Type.Collation;
import io.wadi.lake.tsql.Type.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Translates comparisons and what combines them. */
final class Conditions {
  private final Scope scope;
  private final Expressions expressions;

  Conditions(Scope scope) {
    this.scope = scope;
    expressions = new Expressions(scope);
  }

  /** The grammar reads any expression as a condition, so that brackets need no look-ahead. */
  static Optional<ExpressionContext> asExpression(ConditionContext condition) {
    NegationContext first = condition.conjunction(0).negation(0);
    boolean isPlain =
        condition.getChildCount() == 1
            && condition.conjunction(0).getChildCount() == 1
            && first.getChildCount() == 1;
    return isPlain ? Optional.of(first.expression()) : Optional.empty();
  }

  String test(ConditionContext condition) {
    return scope.translation.source.at(condition, () -> truth(value(condition)));
  }

  Value value(ConditionContext condition) {
    return asExpression(condition)
        .map(expressions::value)
        .orElseGet(
            () ->
                bit(
                    condition.conjunction().stream()
                        .map(this::conjunction)
                        .collect(joining(" OR "))));
  }

  static String truth(Value value) {
    if (value.type().kind() != Kind.BIT) {
      throw new Refusal(
          "TYPE_CLASH", "a condition is needed here, not a value", "compare it with something");
    }
    return value.sql();
  }

  static Value compare(Value left, String operator, Value right) {
    Type type = comparedAs(List.of(left, right));
    return bit(comparable(left, type) + " " + operator + " " + comparable(right, type));
  }

  private String conjunction(ConjunctionContext conjunction) {
    return conjunction.negation().stream()
        .map(negation -> scope.translation.expression(negation, () -> negation(negation)).sql())
        .collect(joining(" AND "));
  }

  private Value negation(NegationContext negation) {
    Value value;
    if (negation.EXISTS() != null) {
      value = bit("EXISTS (" + Queries.translate(negation.query(), scope).sql() + ")");
    } else {
      value = expressions.value(negation.expression());
      value = negation.predicate() == null ? value : predicate(value, negation.predicate());
    }
    return not(negation.NOT().size() % 2 == 1, truth(value));
  }

  private Value predicate(Value left, PredicateContext predicate) {
    List<Value> operands =
        predicate.getRuleContexts(ExpressionContext.class).stream()
            .map(expressions::value)
            .toList();
    String sql;
    if (predicate instanceof ComparisonContext comparison) {
      sql = compare(left, operator(comparison.comparator()), operands.get(0)).sql();
    } else if (predicate instanceof QuantifiedContext quantified) {
      String quantifier = quantified.ALL() != null ? " ALL" : " ANY";
      sql = against(left, operator(quantified.comparator()) + quantifier, quantified.query());
    } else if (predicate instanceof InQueryContext in) {
      sql = against(left, "IN", in.query());
    } else if (predicate instanceof LikeContext like) {
      sql = like(left, operands.get(0), like.STRING() == null ? "" : Names.text(like.STRING()));
    } else if (predicate instanceof IsDistinctContext) {
      sql = compare(left, "IS DISTINCT FROM", operands.get(0)).sql();
    } else if (predicate instanceof IsNullContext) {
      sql = "(" + left.sql() + " IS NULL)";
    } else {
      Type type = comparedAs(Stream.concat(Stream.of(left), operands.stream()).toList());
      Stream<String> others = operands.stream().map(operand -> comparable(operand, type));
      String test =
          predicate instanceof BetweenContext
              ? others.collect(joining(" AND ", " BETWEEN ", ""))
              : others.collect(joining(", ", " IN (", ")"));
      sql = "(" + comparable(left, type) + test + ")";
    }
    return not(predicate.getToken(TSqlLexer.NOT, 0) != null, sql);
  }

  private String against(Value left, String operator, QueryContext query) {
    Relation relation = Queries.oneColumn(query, scope);
    String alias = scope.translation.newAlias();
    Value right = relation.values(alias).get(0);
    Type type = comparedAs(List.of(left, right));
    return fill(
        "(#0 " + operator + " (SELECT #1 FROM #2))",
        comparable(left, type),
        comparable(right, type),
        relation.from(alias));
  }

  private static String like(Value text, Value pattern, String escape) {
    boolean ignoresCase = Types.collation(List.of(text, pattern)) != Collation.EXACT;
    if (escape.length() > 1) {
      throw new Refusal("BAD_ARGUMENT", "the escape is too long", "give one character");
    }
    if (pattern.literal() != null) {
      String regex =
          LikePattern.flags(ignoresCase) + LikePattern.regex(pattern.literal(), escape) + " *";
      return fill("regexp_full_match(#0, #1)", text.as(Type.TEXT), Quote.text(regex));
    }
    return fill(
        "CASE WHEN contains(#1, '[') THEN "
            + Template.error("[ in a computed LIKE pattern is not supported")
            + " ELSE #0 "
            + (ignoresCase ? "ILIKE" : "LIKE")
            + " #1 ESCAPE #2 END",
        text.as(Type.TEXT),
        pattern.as(Type.TEXT),
        Quote.text(escape));
  }

  /** Nothing is rounded to the digits of a datetime2 or datetimeoffset that it is compared with. */
  private static Type comparedAs(List<Value> values) {
    Type type = Types.common(values);
    return type.hasChosenFraction() ? Type.of(type.kind()) : type;
  }

  private static String comparable(Value value, Type type) {
    return Conversion.implicit(value, type).comparable();
  }

  private static String operator(ComparatorContext comparator) {
    return switch (comparator.getText()) {
      case "!<" -> ">=";
      case "!>" -> "<=";
      default -> comparator.getText();
    };
  }

  private static Value not(boolean isNegated, String sql) {
    return isNegated ? bit("NOT " + sql) : new Value(sql, Type.BIT);
  }

  private static Value bit(String sql) {
    return new Value("(" + sql + ")", Type.BIT);
  }
}

package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.wadi.lake.tsql.TSqlParser.CallContext;
import io.wadi.lake.tsql.TSqlParser.OrderByContext;
import io.wadi.lake.tsql.TSqlParser.SortContext;
import io.wadi.lake.tsql.TSqlParser.WindowContext;
import io.wadi.lake.tsql.Type.Kind;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.tree.ParseTree;

/** Translates a call of an aggregate or window function. */
record Aggregates(Scope scope, CallContext written, Call call) {
  private static final Map<String, String> SPREADS =
      Map.of("STDEV", "stddev_samp", "STDEVP", "stddev_pop", "VAR", "var_samp", "VARP", "var_pop");
  private static final Set<String> OF_GROUPS =
      Set.of(
          "COUNT",
          "COUNT_BIG",
          "APPROX_COUNT_DISTINCT",
          "SUM",
          "AVG",
          "MIN",
          "MAX",
          "STRING_AGG",
          "GROUPING");
  private static final Set<String> OF_WINDOWS =
      Set.of(
          "ROW_NUMBER",
          "RANK",
          "DENSE_RANK",
          "NTILE",
          "PERCENT_RANK",
          "CUME_DIST",
          "LAG",
          "LEAD",
          "FIRST_VALUE",
          "LAST_VALUE",
          "PERCENTILE_CONT",
          "PERCENTILE_DISC");

  static boolean has(String name) {
    return SPREADS.containsKey(name) || OF_GROUPS.contains(name) || OF_WINDOWS.contains(name);
  }

  Value translate() {
    if (written.window() != null) {
      String over = over(written.window());
      return OF_WINDOWS.contains(call.name()) ? ofWindow(over) : ofGroup(over);
    }
    if (OF_WINDOWS.contains(call.name())) {
      throw new Refusal("BAD_ARGUMENT", call.name() + " needs a window", "add OVER (...)");
    }
    return scope.grouping.aggregate(() -> ofGroup(""));
  }

  Value ofGroup(String over) {
    String name = call.name();
    if (name.startsWith("COUNT") && written.star != null) {
      return count("count(*)" + over);
    }
    int arguments = name.equals("STRING_AGG") ? 2 : 1;
    call.expect(arguments, arguments);
    Value value = call.value(0);
    return switch (name) {
      case "COUNT", "COUNT_BIG" ->
          count(of("count", written.DISTINCT() != null ? value.groupKey() : value.sql(), over));
      case "APPROX_COUNT_DISTINCT" -> count("count(DISTINCT " + value.groupKey() + ")" + over);
      case "GROUPING" -> Call.asInt("GROUPING(" + value.groupKey() + ")");
      case "SUM" -> sum(over);
      case "AVG" -> average(over);
      case "MIN", "MAX" ->
          new Value(
              value.ignoresCase()
                  ? fill("arg_" + name + "(#0, #1)", value.sql(), value.comparable()) + over
                  : of(name, value.sql(), over),
              value.type());
      case "STRING_AGG" -> {
        String order = written.orderBy() == null ? "" : orderBy(written.orderBy());
        yield call.asText(of("string_agg", call.text(0) + ", " + separator() + order, over));
      }
      default ->
          new Value(
              of(requireNonNull(SPREADS.get(name)), number().as(Type.FLOAT), over), Type.FLOAT);
    };
  }

  /** DuckDB wants a constant, which it can work out from one such as CHAR(10). */
  private String separator() {
    return "coalesce(" + call.text(1) + ", '')";
  }

  private Value count(String sql) {
    return call.name().equals("COUNT") ? Call.asInt(sql) : new Value(sql, Type.BIGINT);
  }

  /** The sum of ints is held in a bigint: T-SQL's overflow would help nobody. */
  private Value sum(String over) {
    Value number = number();
    Type type = NumberFunctions.widened(number.type());
    return new Value(
        Template.cast(of("sum", number.sql(), over), type.isWhole() ? Type.BIGINT : type), type);
  }

  private Value average(String over) {
    Value number = number();
    Type type = NumberFunctions.widened(number.type());
    if (type.isFloating()) {
      return new Value(of("avg", number.sql(), over), type);
    }
    String sum = of("sum", number.sql(), over);
    String count = "nullif(" + of("count", number.sql(), over) + ", 0)";
    if (type.isWhole()) {
      return new Value(Template.cast(sum + " // " + count, type), type);
    }
    return Arithmetic.quotient(
        new Value(sum, type),
        new Value(count, Type.BIGINT),
        type.isMoney() ? type : Type.decimal(Type.MOST_DIGITS, Math.max(type.scale(), 6)));
  }

  private Value number() {
    Value value = call.value(0);
    if (!value.type().isNumber() || value.type().kind() == Kind.BIT) {
      throw new Refusal(
          "TYPE_CLASH",
          call.name() + " cannot be applied to " + value.type(),
          "CAST it to float, decimal or int");
    }
    return value;
  }

  private String of(String function, String argument, String over) {
    return function + (written.DISTINCT() != null ? "(DISTINCT " : "(") + argument + ")" + over;
  }

  private Value ofWindow(String over) {
    String name = call.name();
    String nulls = written.IGNORE() != null ? " IGNORE NULLS" : "";
    switch (name) {
      case "LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE" -> {
        call.expect(1, name.endsWith("VALUE") ? 1 : 3);
        Type type = call.value(0).type();
        String arguments =
            call.value(0).sql()
                + (call.count() > 1 ? ", " + call.value(1).as(Type.BIGINT) : "")
                + (call.count() > 2 ? ", " + call.value(2).as(type) : "");
        return new Value(name + "(" + arguments + nulls + ")" + over, type);
      }
      case "PERCENTILE_CONT", "PERCENTILE_DISC" -> {
        return percentile(over);
      }
      default -> {
        int arguments = name.equals("NTILE") ? 1 : 0;
        call.expect(arguments, arguments);
        Type type =
            name.equals("PERCENT_RANK") || name.equals("CUME_DIST") ? Type.FLOAT : Type.BIGINT;
        return new Value(
            name + "(" + Functions.list(call.valuesFrom(0), Type.BIGINT) + ")" + over, type);
      }
    }
  }

  private Value percentile(String over) {
    call.expect(1, 1);
    if (written.orderBy() == null || written.orderBy().sort().size() != 1) {
      throw new Refusal(
          "BAD_ARGUMENT",
          call.name() + " needs one value to sort",
          "add WITHIN GROUP (ORDER BY value)");
    }
    SortContext sort = written.orderBy().sort(0);
    Value value = new Expressions(scope).value(sort.expression());
    boolean isContinuous = call.name().endsWith("CONT");
    Type type = isContinuous ? Type.FLOAT : value.type();
    // DuckDB counts a negative fraction from the top, but cannot tell -0 from 0.
    String fraction =
        sort.DESC() == null ? call.floating(0) : "-greatest(" + call.floating(0) + ", 1e-15)";
    return new Value(
        (isContinuous ? "quantile_cont(" : "quantile_disc(")
            + value.as(type)
            + ", "
            + fraction
            + ")"
            + over,
        type);
  }

  private String over(WindowContext window) {
    Expressions expressions = new Expressions(scope);
    String partition =
        window.expression().stream()
            .map(key -> expressions.value(key).groupKey())
            .collect(joining(", "));
    return " OVER ("
        + (partition.isEmpty() ? "" : "PARTITION BY " + partition)
        + (window.orderBy() == null ? "" : orderBy(window.orderBy()))
        + (window.frame() == null ? "" : " " + words(window.frame()))
        + ")";
  }

  private String orderBy(OrderByContext order) {
    return Ordering.clause(
        order,
        order.sort().stream()
            .map(sort -> new Expressions(scope).value(sort.expression()))
            .toList());
  }

  private static String words(ParseTree tree) {
    return tree.getChildCount() == 0
        ? tree.getText()
        : IntStream.range(0, tree.getChildCount())
            .mapToObj(i -> words(tree.getChild(i)))
            .collect(joining(" "));
  }
}

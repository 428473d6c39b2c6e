package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Type.Kind;
import java.util.stream.IntStream;

/** Functions of numbers. Those that round keep their argument's type. */
final class NumberFunctions {
  private NumberFunctions() {}

  static void addTo(Functions all) {
    all.add("ABS SIGN", 1, 1, call -> keepingType(call, call.name() + "(#0)"));
    all.add("CEILING FLOOR", 1, 1, NumberFunctions::toWhole);
    all.add(
        "DEGREES RADIANS",
        1,
        1,
        call -> viaFloat(call, call.name() + "(" + call.floating(0) + ")"));
    all.add("ROUND", 2, 3, NumberFunctions::round);
    all.add(
        "POWER",
        2,
        2,
        call -> viaFloat(call, fill("pow(#0, #1)", call.floating(0), call.floating(1))));
    all.add(
        "SQRT EXP LOG10 SIN COS TAN COT ASIN ACOS ATAN",
        1,
        1,
        call -> ofFloats(call, call.name() + "(#0)"));
    all.add("SQUARE", 1, 1, call -> ofFloats(call, "pow(#0, 2)"));
    all.add(
        "LOG", 1, 2, call -> ofFloats(call, call.count() == 1 ? "ln(#0)" : "(ln(#0) / ln(#1))"));
    all.add("ATN2", 2, 2, call -> ofFloats(call, "atan2(#0, #1)"));
    all.add("PI", 0, 0, call -> ofFloats(call, "pi()"));
    all.add("STR", 1, 3, NumberFunctions::str);
    all.add("ISNUMERIC", 1, 1, NumberFunctions::isNumeric);
  }

  private static Value ofFloats(Call call, String template) {
    return new Value(
        fill(
            template,
            IntStream.range(0, call.count()).mapToObj(call::floating).toArray(String[]::new)),
        Type.FLOAT);
  }

  private static Value keepingType(Call call, String template) {
    Value number = call.number(0);
    return new Value(Template.cast(fill(template, number.sql()), number.type()), number.type());
  }

  private static Value viaFloat(Call call, String sql) {
    return Conversion.implicit(new Value(sql, Type.FLOAT), widened(call.number(0).type()));
  }

  private static Value toWhole(Call call) {
    Value number = call.number(0);
    Type given = number.type();
    Type type =
        given.kind() == Kind.DECIMAL && !given.isMoney() ? Type.decimal(given.size(), 0) : given;
    return given.isWhole()
        ? number
        : new Value(Template.cast(call.name() + "(" + number.sql() + ")", type), type);
  }

  private static Value round(Call call) {
    Value number = call.number(0);
    Type type = number.type().kind() == Kind.DECIMAL ? number.type() : widened(number.type());
    String function = call.count() > 2 && !call.literal(2).equals("0") ? "trunc" : "round";
    // DuckDB wants to know a decimal's digits beforehand.
    String digits =
        type.kind() == Kind.DECIMAL
            ? String.valueOf(Types.number(call.literal(1), -Type.MOST_DIGITS, Type.MOST_DIGITS))
            : call.integer(1);
    Type result =
        type.kind() == Kind.DECIMAL && !type.isMoney()
            ? Type.decimal(Math.min(type.size() + 1, Type.MOST_DIGITS), type.scale())
            : type;
    return new Value(
        Template.cast(function + "(" + number.as(result) + ", " + digits + ")", result), result);
  }

  /** The type of a result that can be larger than its argument. */
  static Type widened(Type type) {
    return switch (type.kind()) {
      case TINYINT, SMALLINT -> Type.INT;
      case DECIMAL -> type.isMoney() ? type : Type.decimal(Type.MOST_DIGITS, type.scale());
      case REAL -> Type.FLOAT;
      default -> type;
    };
  }

  /** Drops decimals for which there is no room, and gives stars if there is none for the rest. */
  private static Value str(Call call) {
    String length = call.count() > 1 ? call.integer(1) : "10";
    String room = "#1 - 1 - length(printf('%.0f', trunc(#0)))";
    String decimals = "CAST(greatest(0, least(#2, 16, " + room + ")) AS INTEGER)";
    String text = "printf('%.' || " + decimals + " || 'f', round(#0, " + decimals + "))";
    return call.asText(
        fill(
            "CASE WHEN length("
                + text
                + ") > #1 THEN repeat('*', #1) ELSE lpad("
                + text
                + ", #1, ' ') END",
            call.floating(0),
            length,
            call.count() > 2 ? call.integer(2) : "0"));
  }

  /** T-SQL also says yes to what would convert to money, such as '$1,000' or a lone sign. */
  private static Value isNumeric(Call call) {
    String pattern = Conversion.NUMBER + "| *[+-]?[$£€¥]?[+-]?[\\d,]*\\.?\\d* *";
    return Call.asInt(
        fill(
            "coalesce(trim(#0) <> '' AND regexp_full_match(#0, #1), false)",
            call.text(0),
            Quote.text(pattern)));
  }
}

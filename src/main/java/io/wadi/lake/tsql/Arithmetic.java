package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Type.Kind;
import java.math.BigDecimal;
import java.util.List;

/** T-SQL's operators, whose meaning and whose result's digits follow from the operands' types. */
final class Arithmetic {
  private static final int LEAST_SCALE = 6;
  private static final int WIDEST = Type.MOST_DIGITS;

  private Arithmetic() {}

  static Value unary(String operator, Value operand) {
    if (operator.equals("+") || operand.type().kind() == Kind.NULL) {
      return operand;
    }
    Type type = operand.type().kind() == Kind.TINYINT ? Type.of(Kind.SMALLINT) : operand.type();
    if (operator.equals("~") && type.kind() == Kind.BIT) {
      return new Value("(NOT " + operand.sql() + ")", type);
    }
    if (!type.isNumber() || type.kind() == Kind.BIT || (operator.equals("~") && !type.isWhole())) {
      throw wrongType(operator, type);
    }
    String literal = operand.literal();
    return new Value(
        "(" + operator + " " + operand.as(type) + ")",
        type,
        literal == null || operator.equals("~")
            ? null
            : new BigDecimal(literal).negate().toString());
  }

  static Value binary(Value left, String operator, Value right) {
    Type type = Types.common(List.of(left, right));
    if (type.kind() == Kind.NULL) {
      return Value.NULL;
    }
    if (type.isText() && operator.equals("+")) {
      String literal =
          left.literal() == null || right.literal() == null
              ? null
              : left.literal() + right.literal();
      return new Value("(" + left.as(type) + " || " + right.as(type) + ")", type, literal);
    }
    if (type.isDayCount() && "+-".contains(operator)) {
      String sum =
          fill(
              "(#0 " + operator + " (#1 - " + Conversion.DAY_ZERO + "))",
              left.as(type),
              right.as(type));
      return new Value(sum, type);
    }
    if ("&|^".contains(operator)) {
      return bitwise(left, operator, right, type);
    }
    if (!type.isNumber()
        || type.kind() == Kind.BIT
        || (type.isFloating() && operator.equals("%"))) {
      throw wrongType(operator, type);
    }
    if (type.isMoney()) {
      Value first = Conversion.implicit(left, type);
      Value second = Conversion.implicit(right, type);
      return operator.equals("/")
          ? quotient(first, second, type)
          : Conversion.implicit(decimal(first, operator, second), type);
    }
    if (type.kind() == Kind.DECIMAL) {
      return decimal(exact(left, right), operator, exact(right, left));
    }
    String divisor = "/%".contains(operator) ? nonZero(right.as(type), right) : right.as(type);
    String symbol = operator.equals("/") && type.isWhole() ? "//" : operator;
    return new Value("(" + left.as(type) + " " + symbol + " " + divisor + ")", type);
  }

  private static Value bitwise(Value left, String operator, Value right, Type type) {
    if (!type.isWhole() && type.kind() != Kind.BIT) {
      throw wrongType(operator, type);
    }
    Type whole = type.isWhole() ? type : Type.INT;
    String template = operator.equals("^") ? "xor(#0, #1)" : "(#0 " + operator + " #1)";
    return new Value(Template.cast(fill(template, left.as(whole), right.as(whole)), type), type);
  }

  /** Text beside a decimal takes that decimal's type. */
  private static Value exact(Value operand, Value other) {
    Type type = Types.asDecimal(operand.type().isNumber() ? operand : other);
    String sql = operand.type().isWhole() ? operand.sql() : operand.as(type);
    return new Value(sql, type, operand.type().isNumber() ? operand.literal() : null);
  }

  private static Value decimal(Value left, String operator, Value right) {
    Type a = left.type();
    Type b = right.type();
    int scale = Math.max(a.scale(), b.scale());
    int whole = Math.max(a.size() - a.scale(), b.size() - b.scale());
    if (operator.equals("/")) {
      int digits = Math.max(LEAST_SCALE, a.scale() + b.size() + 1);
      return quotient(left, right, reduced(a.size() - a.scale() + b.scale() + digits, digits));
    }
    Type type =
        switch (operator) {
          case "*" -> reduced(a.size() + b.size() + 1, a.scale() + b.scale());
          case "%" ->
              Type.decimal(Math.min(a.size() - a.scale(), b.size() - b.scale()) + scale, scale);
          default ->
              Type.decimal(Math.min(WIDEST, whole + scale + 1), Math.min(scale, WIDEST - whole));
        };
    // DuckDB does not widen past 18 digits by itself, and past 38 it would overflow.
    boolean isProduct = operator.equals("*");
    int width = Math.min(WIDEST, isProduct ? a.size() + b.size() + 1 : whole + scale + 1);
    String first = Template.cast(left.sql(), Type.decimal(width, isProduct ? a.scale() : scale));
    String second = Template.cast(right.sql(), Type.decimal(width, isProduct ? b.scale() : scale));
    String operand = operator.equals("%") ? nonZero(second, right) : second;
    return new Value(Template.cast(first + " " + operator + " " + operand, type), type);
  }

  /** Exact and cut off at the result's scale, where DuckDB would divide two floats. */
  static Value quotient(Value dividend, Value divisor, Type type) {
    int shift = type.scale() - dividend.type().scale() + divisor.type().scale();
    String digits =
        unscaled(dividend, Math.max(shift, 0))
            + " // "
            + nonZero(unscaled(divisor, Math.max(-shift, 0)), divisor);
    String unit = Quote.text(BigDecimal.ONE.movePointLeft(type.scale()).toPlainString());
    String scaled =
        Template.cast(digits, Type.decimal(WIDEST, 0))
            + " * "
            + Template.cast(unit, Type.decimal(WIDEST, type.scale()));
    return new Value(Template.cast(scaled, type), type);
  }

  private static String unscaled(Value number, int zeros) {
    String exact = Template.cast(number.sql(), Type.decimal(WIDEST, number.type().scale()));
    return "CAST(replace(CAST("
        + exact
        + " AS VARCHAR), '.', '') || '"
        + "0".repeat(zeros)
        + "' AS HUGEINT)";
  }

  /** Past 38 digits, the fraction gives way, though not below six digits. */
  private static Type reduced(int digits, int scale) {
    int kept = Math.max(Math.min(scale, LEAST_SCALE), Math.min(scale, WIDEST - (digits - scale)));
    return Type.decimal(Math.min(digits, WIDEST), kept);
  }

  private static String nonZero(String sql, Value divisor) {
    String literal = divisor.literal();
    if (literal != null && divisor.type().isNumber() && new BigDecimal(literal).signum() != 0) {
      return sql;
    }
    return fill(
        "CASE WHEN #0 = 0 THEN " + Template.error("division by zero") + " ELSE #0 END", sql);
  }

  private static Refusal wrongType(String operator, Type type) {
    return new Refusal(
        "TYPE_CLASH",
        operator + " cannot be applied to " + type,
        type.isTemporal() ? "use DATEADD or DATEDIFF" : "CAST the operand to a type that it takes");
  }
}

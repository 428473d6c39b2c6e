package io.wadi.lake.tsql;

import io.wadi.lake.tsql.TSqlParser.NameContext;
import io.wadi.lake.tsql.TSqlParser.TypeContext;
import io.wadi.lake.tsql.Type.Collation;
import io.wadi.lake.tsql.Type.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads types as a script names them, and finds the type in which several values meet. */
final class Types {
  /** The length of text that a cast gives when none is named. */
  static final int CAST_LENGTH = 30;

  private static final int LONGEST_TEXT = 8000;
  private static final int REAL_BITS = 24;

  private Types() {}

  static Type of(TypeContext type, int defaultLength) {
    String name = Names.upper(Names.of(type.name(0)));
    Kind kind = kind(name);
    boolean isMax = type.name(1) != null;
    if (isMax && !type.name(1).getText().equalsIgnoreCase("max")) {
      throw new Refusal("BAD_TYPE", type.getText() + " is no type", "give a number or max");
    }
    Type plain = Type.of(kind);
    return switch (kind) {
      case CHAR, VARCHAR ->
          isMax || name.endsWith("TEXT") || name.equals("SYSNAME")
              ? Type.TEXT
              : plain.sized(number(type.size, defaultLength, 1, LONGEST_TEXT), 0);
      case DECIMAL -> {
        if (name.endsWith("MONEY")) {
          yield Type.MONEY;
        }
        int digits = number(type.size, 18, 1, Type.MOST_DIGITS);
        yield Type.decimal(digits, number(type.scale, 0, 0, digits));
      }
      case FLOAT -> number(type.size, 53, 1, 53) <= REAL_BITS ? Type.of(Kind.REAL) : plain;
      case TIME, DATETIME2, DATETIMEOFFSET ->
          plain.sized(0, number(type.size, Type.TIME_DIGITS, 0, Type.TIME_DIGITS));
      default -> plain;
    };
  }

  static Collation collation(NameContext collation) {
    String name = Names.upper(Names.of(collation));
    if (name.contains("_BIN") || name.contains("_CS_AS")) {
      return Collation.EXACT;
    }
    if (name.contains("_CI_AS") || name.equals("DATABASE_DEFAULT")) {
      return Collation.DEFAULT;
    }
    throw Refusal.unsupported("the collation " + name, "use one with _CI_AS, _CS_AS or _BIN2");
  }

  /** Exact if any of the values is. */
  static Collation collation(List<Value> values) {
    Set<Collation> found =
        values.stream()
            .filter(value -> value.type().isText())
            .filter(value -> value.literal() == null || value.type().collation() == Collation.EXACT)
            .map(value -> value.type().collation())
            .collect(Collectors.toSet());
    if (found.contains(Collation.EXACT)) {
      return Collation.EXACT;
    }
    return found.equals(Set.of(Collation.PATH)) ? Collation.PATH : Collation.DEFAULT;
  }

  static Type common(List<Value> values) {
    Type highest =
        values.stream()
            .map(Value::type)
            .max(Comparator.comparing(Type::kind).thenComparing(Type::scale))
            .orElse(Type.NULL);
    if (highest.isText() || highest.kind() == Kind.NESTED) {
      return Type.TEXT.collated(collation(values));
    }
    if (highest.kind() != Kind.DECIMAL) {
      return TimeZones.ofAny(withFinestFraction(highest, values), values);
    }
    if (values.stream()
        .map(Value::type)
        .allMatch(type -> type.isMoney() || type.kind() != Kind.DECIMAL)) {
      return Type.MONEY;
    }
    int whole =
        values.stream()
            .filter(value -> value.type().isNumber())
            .map(Types::asDecimal)
            .mapToInt(type -> type.size() - type.scale())
            .max()
            .orElseThrow();
    int scale = Math.min(highest.scale(), Type.MOST_DIGITS - whole);
    return Type.decimal(whole + scale, scale);
  }

  /** A time of lower precedence may still have more digits after its seconds. */
  private static Type withFinestFraction(Type type, List<Value> values) {
    if (!type.hasChosenFraction()) {
      return type;
    }
    return type.sized(
        0,
        values.stream()
            .map(Value::type)
            .filter(each -> each.isTemporal() && each.kind() != Kind.SMALLDATETIME)
            .mapToInt(Type::scale)
            .max()
            .orElseThrow());
  }

  /** The decimal that an exact number counts as; a whole constant has just its own digits. */
  static Type asDecimal(Value number) {
    String bare = number.sql().replaceAll("^[(\\- ]+|\\)+$", "");
    return switch (number.type().kind()) {
      case BIT -> Type.decimal(1, 0);
      case TINYINT -> Type.decimal(3, 0);
      case SMALLINT -> Type.decimal(5, 0);
      case INT ->
          Type.decimal(number.literal() != null && bare.matches("\\d+") ? bare.length() : 10, 0);
      case BIGINT -> Type.decimal(19, 0);
      default -> number.type();
    };
  }

  private static Kind kind(String name) {
    return switch (name) {
      case "CHAR", "NCHAR", "CHARACTER" -> Kind.CHAR;
      case "VARCHAR", "NVARCHAR", "TEXT", "NTEXT", "SYSNAME" -> Kind.VARCHAR;
      case "INT", "INTEGER" -> Kind.INT;
      case "DECIMAL", "DEC", "NUMERIC", "MONEY", "SMALLMONEY" -> Kind.DECIMAL;
      case "FLOAT", "DOUBLE" -> Kind.FLOAT;
      case "BINARY", "VARBINARY" -> Kind.VARBINARY;
      case "BIT", "TINYINT", "SMALLINT", "BIGINT", "REAL", "UNIQUEIDENTIFIER" -> Kind.valueOf(name);
      case "TIME", "DATE", "SMALLDATETIME", "DATETIME", "DATETIME2", "DATETIMEOFFSET" ->
          Kind.valueOf(name);
      default -> throw Refusal.unsupported("the type " + name);
    };
  }

  static int number(@Nullable Token written, int otherwise, int least, int most) {
    return written == null ? otherwise : number(written.getText(), least, most);
  }

  static int number(String text, int least, int most) {
    if (text.matches("-?\\d{1,9}")) {
      int number = Integer.parseInt(text);
      if (number >= least && number <= most) {
        return number;
      }
    }
    throw new Refusal(
        "OUT_OF_RANGE", text + " cannot be used here", "give " + least + " to " + most);
  }
}

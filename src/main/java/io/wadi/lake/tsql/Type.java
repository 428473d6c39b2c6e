package io.wadi.lake.tsql;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A T-SQL type.
 *
 * @param size the digits of a decimal, or the length to which a cast cuts text; 0 for no limit
 * @param scale the digits after the point of a decimal or of a time's seconds
 * @param zone the time zone in which a {@code datetimeoffset} is told
 * @param isMoney whether a decimal converts and computes by the rules of {@code money}
 */
public record Type(
    Kind kind, int size, int scale, Collation collation, String zone, boolean isMoney) {
  /** In the order of T-SQL's precedence: of two operands, the earlier takes the later's kind. */
  public enum Kind {
    NULL("INTEGER"),
    /** A list, structure or the like, which T-SQL sees as JSON text. */
    NESTED("JSON"),
    VARBINARY("BLOB"),
    CHAR("VARCHAR"),
    VARCHAR("VARCHAR"),
    UNIQUEIDENTIFIER("UUID"),
    BIT("BOOLEAN"),
    TINYINT("UTINYINT"),
    SMALLINT("SMALLINT"),
    INT("INTEGER"),
    BIGINT("BIGINT"),
    DECIMAL("DECIMAL"),
    REAL("FLOAT"),
    FLOAT("DOUBLE"),
    TIME("TIME"),
    DATE("DATE"),
    SMALLDATETIME("TIMESTAMP"),
    DATETIME("TIMESTAMP"),
    DATETIME2("TIMESTAMP"),
    DATETIMEOFFSET("TIMESTAMP WITH TIME ZONE");

    private final String duck;

    Kind(String duck) {
      this.duck = duck;
    }
  }

  /** How text is compared. */
  public enum Collation {
    /** Ignores letter case, as a Synapse database does unless told otherwise. */
    DEFAULT,
    /** Part of a file's path: compared like the default, but grouped as it is spelt. */
    PATH,
    EXACT
  }

  static final int MOST_DIGITS = 38;
  static final int TIME_DIGITS = 7;

  public static final Type TEXT = of(Kind.VARCHAR);
  public static final Type PATH = TEXT.collated(Collation.PATH);
  static final Type NULL = of(Kind.NULL);
  static final Type BIT = of(Kind.BIT);
  static final Type INT = of(Kind.INT);
  static final Type BIGINT = of(Kind.BIGINT);
  static final Type FLOAT = of(Kind.FLOAT);
  static final Type MONEY = new Type(Kind.DECIMAL, 19, 4, Collation.DEFAULT, "UTC", true);
  static final Type DATE = of(Kind.DATE);
  static final Type DATETIME = of(Kind.DATETIME);
  static final Type DATETIME2 = of(Kind.DATETIME2);

  private static final Pattern DUCK_DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

  static Type of(Kind kind) {
    int scale =
        switch (kind) {
          case TIME, DATETIME2, DATETIMEOFFSET -> TIME_DIGITS;
          case DATETIME, SMALLDATETIME -> 3;
          default -> 0;
        };
    return new Type(kind, 0, scale, Collation.DEFAULT, "UTC", false);
  }

  static Type decimal(int digits, int scale) {
    return of(Kind.DECIMAL).sized(digits, scale);
  }

  /** The type that T-SQL sees in a column of one of DuckDB's types. */
  public static Type ofDuck(String name) {
    Matcher decimal = DUCK_DECIMAL.matcher(name);
    if (decimal.matches()) {
      return decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return switch (name) {
      case "VARCHAR" -> TEXT;
      case "TINYINT" -> of(Kind.SMALLINT);
      case "USMALLINT" -> INT;
      case "UINTEGER", "HUGEINT", "UBIGINT" -> BIGINT;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> DATETIME2;
      case "TIMESTAMPTZ" -> of(Kind.DATETIMEOFFSET);
      default ->
          Arrays.stream(Kind.values())
              .filter(kind -> kind != Kind.NULL && kind.duck.equals(name))
              .findFirst()
              .map(Type::of)
              .orElse(of(Kind.NESTED));
    };
  }

  /** DuckDB's name for the type that holds its values. */
  public String duck() {
    return kind == Kind.DECIMAL ? "DECIMAL(" + size + "," + scale + ")" : kind.duck;
  }

  /** Converts what a file holds to this type. It cuts no text short and drops no fraction. */
  public String read(String sql, Type stored) {
    boolean mayHaveFraction = stored.isFloating() || stored.kind == Kind.DECIMAL;
    return isWhole() && mayHaveFraction
        ? read("regexp_replace(" + Template.cast(sql, TEXT) + ", '\\.0*$', '')", TEXT)
        : new Value(sql, stored).as(this);
  }

  Type sized(int size, int scale) {
    return new Type(kind, size, scale, collation, zone, isMoney);
  }

  Type collated(Collation collation) {
    return new Type(kind, size, scale, collation, zone, isMoney);
  }

  Type inZone(String zone) {
    return new Type(kind, size, scale, collation, zone, isMoney);
  }

  boolean isText() {
    return isAmong(Kind.CHAR, Kind.VARCHAR);
  }

  boolean isWhole() {
    return isAmong(Kind.TINYINT, Kind.BIGINT);
  }

  boolean isFloating() {
    return isAmong(Kind.REAL, Kind.FLOAT);
  }

  boolean isNumber() {
    return isAmong(Kind.BIT, Kind.FLOAT);
  }

  boolean isTemporal() {
    return isAmong(Kind.TIME, Kind.DATETIMEOFFSET);
  }

  /** The timestamps whose digits after the seconds are part of their type's name. */
  boolean hasChosenFraction() {
    return isAmong(Kind.DATETIME2, Kind.DATETIMEOFFSET);
  }

  /** The old types, which alone count as a number of days since 1900. */
  boolean isDayCount() {
    return isAmong(Kind.SMALLDATETIME, Kind.DATETIME);
  }

  private boolean isAmong(Kind first, Kind last) {
    return kind.compareTo(first) >= 0 && kind.compareTo(last) <= 0;
  }

  @Override
  public String toString() {
    return Names.fold(kind == Kind.DECIMAL ? duck() : kind.name());
  }
}

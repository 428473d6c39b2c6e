package io.wadi.lake.serve.wire;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column as a client sees it.
 *
 * @param modifier PostgreSQL's code for the precision and scale of a numeric, or -1
 * @param conversion DuckDB's SQL, around {@code %s}, that makes the column readable as this type
 */
public record Field(String name, PgType type, boolean array, int modifier, String conversion) {
  /** Stands in for a numeric without a stated precision, which DuckDB lacks. */
  public static final String FREE_NUMERIC = "DECIMAL(38,12)";

  private static final String AS_IT_IS = "%s";
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

  /** Lists of plain values become arrays, and whatever else is nested becomes JSON. */
  public static Field of(String name, String duckType) {
    boolean array = duckType.endsWith("]");
    String element = array ? duckType.substring(0, duckType.lastIndexOf('[')) : duckType;
    if (element.endsWith("]") || element.matches("(?s)(STRUCT|MAP|UNION|VARIANT).*")) {
      return new Field(name, PgType.JSON, false, -1, "CAST(%s AS JSON)");
    }
    Matcher decimal = DECIMAL.matcher(element);
    if (decimal.matches() && !element.equals(FREE_NUMERIC)) {
      int size = Integer.parseInt(decimal.group(1)) << 16 | Integer.parseInt(decimal.group(2));
      return new Field(name, PgType.NUMERIC, array, size + 4, AS_IT_IS);
    }
    PgType type =
        switch (element) {
          case "BOOLEAN" -> PgType.BOOL;
          case "TINYINT", "UTINYINT", "SMALLINT" -> PgType.INT2;
          case "USMALLINT", "INTEGER" -> PgType.INT4;
          case "UINTEGER", "BIGINT" -> PgType.INT8;
          case "UBIGINT", "HUGEINT", "UHUGEINT", "BIGNUM", FREE_NUMERIC -> PgType.NUMERIC;
          case "FLOAT" -> PgType.FLOAT4;
          case "DOUBLE" -> PgType.FLOAT8;
          case "BLOB" -> PgType.BYTEA;
          case "DATE" -> PgType.DATE;
          case "TIME", "TIME_NS" -> PgType.TIME;
          case "TIME WITH TIME ZONE" -> PgType.TIMETZ;
          case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> PgType.TIMESTAMP;
          case "TIMESTAMP WITH TIME ZONE" -> PgType.TIMESTAMPTZ;
          case "INTERVAL" -> PgType.INTERVAL;
          case "UUID" -> PgType.UUID;
          case "JSON" -> PgType.JSON;
          default -> PgType.TEXT;
        };
    String readAs =
        switch (type) {
          case TEXT -> "VARCHAR";
          case TIME, TIMESTAMP -> type.name();
          default -> element;
        };
    String conversion = "CAST(%s AS " + readAs + (array ? "[])" : ")");
    return new Field(name, type, array, -1, readAs.equals(element) ? AS_IT_IS : conversion);
  }

  /** Equal for columns of the same type. */
  public Field unnamed() {
    return new Field("", type, array, modifier, conversion);
  }

  public boolean needsConversion() {
    return !conversion.equals(AS_IT_IS);
  }

  /** DuckDB's SQL, around {@code %s}, for the heap that a value takes; empty if that is little. */
  public String heapBytes() {
    if (array) {
      return "64 * len(%1$s) + strlen(CAST(%1$s AS VARCHAR))";
    }
    return switch (type) {
      case TEXT, JSON -> "48 + strlen(%s)";
      case BYTEA -> "48 + octet_length(%s)";
      default -> "";
    };
  }

  public int oid() {
    return array ? type.arrayOid : type.oid;
  }

  public int length() {
    return array ? -1 : type.length;
  }
}

package io.wadi.lake.duck;

import io.wadi.event.ConfigurationException;
import io.wadi.event.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes names and values into DuckDB's SQL, so that they stay names and values. */
public final class Quote {
  private Quote() {}

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"").replace('\0', '\uFFFD') + '"';
  }

  public static String text(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    String quoted = "'" + text.replace("'", "''") + "'";
    // A NUL would end the statement.
    return text.contains("\0") ? "(" + quoted.replace("\0", "' || chr(0) || '") + ")" : quoted;
  }

  public static String texts(Collection<? extends @Nullable String> texts) {
    return texts.stream().map(Quote::text).collect(Collectors.joining(", ", "[", "]"));
  }

  /** As JSON, since each constant of a list costs DuckDB's parser time and kilobytes. */
  public static String manyTexts(List<? extends @Nullable String> texts) {
    return "from_json(" + text(Json.write(texts)) + ", '[\"VARCHAR\"]')";
  }

  /** A value of one of JDBC's classes. Text is left without a type, to take that of its place. */
  public static String value(@Nullable Object value) {
    if (value == null || value instanceof String) {
      return text((String) value);
    }
    if (value instanceof byte[] bytes) {
      return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
    }
    String text =
        value instanceof BigDecimal number
            ? number.toPlainString()
            : value instanceof OffsetDateTime time ? time.toInstant().toString() : value.toString();
    return "CAST(" + text(text) + " AS " + typeOf(value) + ")";
  }

  /** DuckDB's name for the type of a value of one of JDBC's classes. */
  public static String typeOf(Object value) {
    if (value instanceof BigDecimal number) {
      int scale = Math.max(number.scale(), 0);
      int digits = Math.max(number.precision() - number.scale(), 0) + scale;
      return digits > 38 ? "DOUBLE" : "DECIMAL(" + Math.max(digits, 1) + "," + scale + ")";
    }
    return switch (value.getClass().getSimpleName()) {
      case "String" -> "VARCHAR";
      case "Boolean" -> "BOOLEAN";
      case "Byte", "Short" -> "SMALLINT";
      case "Integer" -> "INTEGER";
      case "Long" -> "BIGINT";
      case "BigInteger" -> "HUGEINT";
      case "Float" -> "FLOAT";
      case "Double" -> "DOUBLE";
      case "LocalDate", "Date" -> "DATE";
      case "LocalTime", "Time" -> "TIME";
      case "LocalDateTime", "Timestamp" -> "TIMESTAMP";
      case "OffsetDateTime", "Instant" -> "TIMESTAMP WITH TIME ZONE";
      case "UUID" -> "UUID";
      case "byte[]" -> "BLOB";
      default ->
          throw new ConfigurationException(
              "BAD_PARAMETER", "a " + value.getClass().getName() + " cannot be a parameter");
    };
  }

  /** The list for {@code read_parquet} and its kin, which would take some names for patterns. */
  public static String files(Collection<Path> files) {
    return manyTexts(files.stream().map(Quote::asPattern).toList());
  }

  static String asPattern(Path file) {
    return file.toString().replaceAll("[*?\\[]", "[$0]");
  }
}

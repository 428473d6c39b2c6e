package io.wadi.lake.query;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A result's values as text that loses nothing, for people and for CSV files. */
public final class Cells {
  private static final Pattern NUMBER =
      Pattern.compile("\\w*INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\(.*\\)");
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  private final ResultSet rows;
  private final Dialect dialect;
  private final List<String> names = new ArrayList<>();
  private final List<String> types = new ArrayList<>();
  private final BitSet numbers = new BitSet();

  public Cells(Result result, Dialect dialect) throws SQLException {
    this.dialect = dialect;
    rows = result.rows();
    ResultSetMetaData columns = rows.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      names.add(columns.getColumnLabel(i));
      types.add(columns.getColumnTypeName(i));
      numbers.set(i - 1, NUMBER.matcher(columns.getColumnTypeName(i)).matches());
    }
  }

  public List<String> names() {
    return names;
  }

  public boolean isNumber(int column) {
    return numbers.get(column);
  }

  /** The current row, with null for NULL. */
  public List<@Nullable String> row() throws SQLException {
    List<@Nullable String> row = new ArrayList<>();
    for (int i = 1; i <= types.size(); i++) {
      Object value = rows.getObject(i);
      row.add(value == null ? null : text(value, i));
    }
    return row;
  }

  private String text(Object value, int column) throws SQLException {
    return switch (types.get(column - 1)) {
      case "BOOLEAN" ->
          dialect == Dialect.DUCKDB ? value.toString() : value.equals(true) ? "1" : "0";
      case "FLOAT", "DOUBLE" -> floating(value.toString());
      case "BLOB" -> "0x" + HexFormat.of().withUpperCase().formatHex(rows.getBytes(column));
      case "TIME" -> DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value);
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" ->
          TIMESTAMP.format(rows.getObject(column, LocalDateTime.class));
      case "TIMESTAMP WITH TIME ZONE" -> {
        // The driver's object is an hour off around a change of this machine's clocks.
        Instant instant = Instant.EPOCH.plus(rows.getLong(column), ChronoUnit.MICROS);
        yield TIMESTAMP.format(instant.atOffset(ZoneOffset.UTC)) + "+00:00";
      }
      default ->
          value instanceof BigDecimal number ? number.toPlainString() : rows.getString(column);
    };
  }

  /** Java turns to an exponent already at ten million. */
  private static String floating(String text) {
    return text.matches(".*E(-[1-6]|\\d|1[0-4])")
        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
        : text;
  }
}

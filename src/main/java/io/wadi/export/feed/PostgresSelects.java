package io.wadi.export.feed;

import io.wadi.export.feed.SourceTable.Column;
import io.wadi.sql.dialect.Catalog;
import java.util.Map;
import java.util.Optional;

/** How PostgreSQL's types are read and compared. */
final class PostgresSelects extends Selects {
  /** By name, the casts of columns whose own text has the server's currency sign and separators. */
  private final Map<String, String> casts;

  PostgresSelects(Catalog catalog, Map<String, String> casts) {
    super(catalog);
    this.casts = casts;
  }

  @Override
  String readable(String value, Column column) {
    return switch (column.kind()) {
      case BOOLEAN -> value + "::text";
      case BINARY -> "translate(encode(" + value + ", 'base64'), chr(10), '')";
      case PLAIN, TEXT -> value + casts.getOrDefault(column.name(), "");
    };
  }

  /** IS NULL also holds for a composite value whose fields are all NULL. */
  @Override
  String isGone(String key) {
    return "num_nulls(" + key + ") = 1";
  }

  /** A cast would drop trailing blanks. */
  @Override
  Optional<String> spelling(String key) {
    return Optional.of("concat(" + key + ") COLLATE \"C\"");
  }
}

package io.wadi.export.feed;

import io.wadi.export.feed.SourceTable.Column;
import io.wadi.sql.dialect.Catalog;

/** How PostgreSQL's types are read and compared. */
final class PostgresSelects extends Selects {
  PostgresSelects(Catalog catalog) {
    super(catalog);
  }

  @Override
  String readable(String value, Column column) {
    return switch (column.kind()) {
      case BOOLEAN -> value + "::text";
      case BINARY -> "translate(encode(" + value + ", 'base64'), chr(10), '')";
      case PLAIN, TEXT -> column.type().equals("money") ? value + "::numeric" : value;
    };
  }

  /** IS NULL also holds for a composite value whose fields are all NULL. */
  @Override
  String isGone(String key) {
    return "num_nulls(" + key + ") = 1";
  }
}

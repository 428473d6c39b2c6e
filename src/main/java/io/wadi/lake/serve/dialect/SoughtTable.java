package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the one table whose columns a client asks the catalog for. Only that one is then described,
 * where the whole lake would cost a statement for each table, and a listing of files for a view.
 */
final class SoughtTable {
  private SoughtTable() {}

  /** The name or number to which a SELECT's conditions hold the only table in its FROM. */
  static Optional<String> of(JsonNode select) {
    JsonNode table = select.path("from_table");
    if (!table.has("table_name") || !table.path("column_name_alias").isEmpty()) {
      return Optional.empty();
    }
    return conditions(select.path("where_clause"))
        .filter(condition -> condition.path("type").asText().equals("COMPARE_EQUAL"))
        .flatMap(condition -> sought(condition, table).stream())
        .findFirst();
  }

  private static Stream<JsonNode> conditions(JsonNode where) {
    return where.path("type").asText().equals("CONJUNCTION_AND")
        ? where.path("children").valueStream().flatMap(SoughtTable::conditions)
        : Stream.of(where);
  }

  private static Optional<String> sought(JsonNode equality, JsonNode table) {
    JsonNode path = equality.at("/left/column_names");
    JsonNode value = equality.at("/right/value/value");
    boolean isOwn = path.size() == 1 || path.path(0).equals(table.path("alias"));
    String column = table.path("table_name").asText() + "." + path.path(path.size() - 1).asText();
    boolean isKey =
        switch (column) {
          case "columns.table_name" -> value.isTextual();
          case "pg_attribute.attrelid" ->
              (value.isTextual() || value.isInt())
                  && Trees.evidentType(equality.path("right")).matches("VARCHAR|INTEGER")
                  && value.asText().matches("[1-9]\\d*");
          default -> false;
        };
    return isOwn && isKey ? Optional.of(value.asText()) : Optional.empty();
  }
}

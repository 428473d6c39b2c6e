package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Walks one query's tree from the leaves up, and replaces what DuckDB would do otherwise. */
final class Rewriter {
  /** The property by which a SELECT passes its {@link SoughtTable} down to its FROM. */
  private static final String SOUGHT = "sought";

  private final Expansion expansion;
  private final Calls calls;
  private final Casts casts;
  private final Comparisons comparisons;

  Rewriter(Templates templates, Catalog catalog) {
    expansion = new Expansion(templates, catalog);
    calls = new Calls(expansion, catalog);
    casts = new Casts(expansion, catalog);
    comparisons = new Comparisons(expansion);
  }

  @SuppressWarnings("ReferenceEquality") // whether a node was replaced, not whether it is alike
  JsonNode rewrite(JsonNode node) throws SQLException {
    if (node instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, rewrite(array.get(i)));
      }
    }
    if (!(node instanceof ObjectNode object)) {
      return node;
    }
    if (object.path("type").asText().equals("TABLE_FUNCTION")) {
      return tableFunction(object);
    }
    SoughtTable.of(object)
        .ifPresent(relation -> object.withObjectProperty("from_table").put(SOUGHT, relation));
    ColumnNames.assign(object.path("select_list"));
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      field.setValue(rewrite(field.getValue()));
    }
    String alias = object.path("alias").asText();
    ObjectNode changed = change(object);
    if (changed == object || !object.has("class")) {
      return changed;
    }
    // A template may have put the old expression, and so its name, inside the new one.
    object.put("alias", "");
    return changed.put("alias", alias);
  }

  private ObjectNode change(ObjectNode node) throws SQLException {
    return switch (node.path("type").asText()) {
      case "FUNCTION", "WINDOW_AGGREGATE" -> calls.change(node);
      case "OPERATOR_CAST" -> casts.change(node);
      case "SUBQUERY" -> comparisons.change(casts.anyOfLiteral(node));
      case "BASE_TABLE" -> table(node);
      case "COLUMN_REF" -> column(node);
      case "DESCENDING" ->
          node.path("null_order").asText().equals("ORDER_DEFAULT")
              ? node.put("null_order", "NULLS FIRST")
              : node;
      default -> comparisons.change(node);
    };
  }

  private ObjectNode table(ObjectNode table) throws SQLException {
    if (table.path("catalog_name").asText().equals(Catalog.DATABASE)) {
      table.put("catalog_name", "");
    }
    String schema = table.path("schema_name").asText();
    String name = table.path("table_name").asText().toLowerCase(Locale.ROOT);
    String template = "FROM " + (schema.isEmpty() ? "" : schema + ".") + name;
    JsonNode sought = table.remove(SOUGHT);
    if (expansion.has(template)) {
      return subquery(
          table,
          name,
          sought == null
              ? expansion.query(template, List.of())
              : expansion.about(template, sought.asText()));
    }
    return schema.equals(Catalog.SCHEMA) ? table.put("schema_name", "") : table;
  }

  private static ObjectNode column(ObjectNode column) {
    ArrayNode path = column.withArrayProperty("column_names");
    for (String prefix : List.of(Catalog.DATABASE, Catalog.SCHEMA, "information_schema")) {
      if (path.size() > 2 && path.get(0).asText().equals(prefix)) {
        path.remove(0);
      }
    }
    return column;
  }

  /** The alias of a function with one column names that column too. */
  private ObjectNode tableFunction(ObjectNode table) throws SQLException {
    String name = table.at("/function/function_name").asText();
    JsonNode arguments = rewrite(table.at("/function/children"));
    String alias = table.path("alias").asText();
    ArrayNode columns = table.withArrayProperty("column_name_alias");
    if (name.matches("generate_series|unnest|string_to_array") && columns.isEmpty()) {
      table.put("alias", alias.isEmpty() ? name : alias);
      columns.add(table.path("alias").asText());
    }
    String template = "FROM " + name + "/" + arguments.size();
    return expansion.has(template)
        ? subquery(table, name, expansion.query(template, arguments.valueStream().toList()))
        : table;
  }

  private static ObjectNode subquery(ObjectNode table, String name, JsonNode query) {
    String alias = table.path("alias").asText();
    ObjectNode subquery = table.objectNode().put("type", "SUBQUERY");
    subquery.put("alias", alias.isEmpty() ? name : alias).set("subquery", query);
    return subquery.set("column_name_alias", table.get("column_name_alias"));
  }
}

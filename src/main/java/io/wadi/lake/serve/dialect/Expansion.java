package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.lake.serve.wire.SqlState;
import java.sql.SQLException;
import java.util.List;

/** Fills in templates for one query: {@code $1} by an argument, {@code $name} from the catalog. */
final class Expansion {
  private static final int MAX_CATALOG_CHARACTERS = 32 << 20;
  private static final int MAX_USES = 5000;

  private final Templates templates;
  private final Catalog catalog;
  private long catalogCharacters;
  private int uses;

  Expansion(Templates templates, Catalog catalog) {
    this.templates = templates;
    this.catalog = catalog;
  }

  boolean has(String template) {
    return templates.has(template);
  }

  ObjectNode expression(String template, JsonNode... arguments) throws SQLException {
    JsonNode expression = query(template, List.of(arguments)).at("/node/select_list/0");
    // A copy, since it may be one of the arguments and is about to be named.
    return Trees.JSON.createObjectNode().setAll((ObjectNode) expression);
  }

  /** One of two expressions, by whether the subject's type matches the pattern. */
  ObjectNode byType(JsonNode subject, String types, JsonNode then, JsonNode otherwise)
      throws SQLException {
    return expression("by type", subject, Trees.string(types), then, otherwise);
  }

  JsonNode query(String template, List<JsonNode> arguments) throws SQLException {
    return fill(template, arguments, catalog);
  }

  /** A table of the catalog, with only the rows about the relations of this name or number. */
  JsonNode about(String template, String relation) throws SQLException {
    return fill(template, List.of(), catalog.only(relation));
  }

  private JsonNode fill(String template, List<JsonNode> arguments, Catalog facts)
      throws SQLException {
    if (++uses > MAX_USES || catalogCharacters > MAX_CATALOG_CHARACTERS) {
      throw SqlState.PAST_LIMIT.error("the query has too many functions or catalog tables");
    }
    return templates.fill(
        template,
        name ->
            name.startsWith("_")
                ? arguments.get(Integer.parseInt(name.substring(1)) - 1)
                : fact(facts.json(name)));
  }

  private JsonNode fact(String json) {
    catalogCharacters += json.length();
    return Trees.string(json);
  }
}

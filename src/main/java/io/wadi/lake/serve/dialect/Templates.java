package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.lake.tsql.Exponents;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The definitions in {@code functions.sql} and {@code catalog.sql}, parsed when first used. */
final class Templates {
  private final Map<String, String> queries = new HashMap<>();
  private final Map<String, JsonNode> parsed = new ConcurrentHashMap<>();
  private final Trees trees;

  Templates(Trees trees) {
    this.trees = trees;
    load("functions.sql", body -> "SELECT " + body);
    queries.put("written out", "SELECT " + Exponents.writtenOut("$1"));
    load("catalog.sql", body -> body.startsWith("SELECT") ? body : emptyTable(body));
  }

  boolean has(String name) {
    return queries.containsKey(name);
  }

  /** The template's query, each {@code $name} in it replaced by what is given for the name. */
  JsonNode fill(String name, Function<String, JsonNode> values) throws SQLException {
    JsonNode template = parsed.get(name);
    if (template == null) {
      // DuckDB lets a query have numbered parameters or named ones, but not both.
      template =
          trees.parse(Objects.requireNonNull(queries.get(name)).replaceAll("\\$(\\d)", "\\$_$1"));
      ((ObjectNode) template).remove("named_param_map");
      parsed.put(name, template);
    }
    return copy(template, values);
  }

  private static JsonNode copy(JsonNode node, Function<String, JsonNode> values) {
    if (node.path("class").asText().equals("PARAMETER")) {
      return values.apply(node.path("identifier").asText());
    }
    if (node instanceof ArrayNode array) {
      ArrayNode copy = array.arrayNode();
      array.forEach(child -> copy.add(copy(child, values)));
      return copy;
    }
    if (node instanceof ObjectNode object) {
      ObjectNode copy = object.objectNode();
      object
          .properties()
          .forEach(field -> copy.set(field.getKey(), copy(field.getValue(), values)));
      return copy;
    }
    return node;
  }

  private void load(String file, Function<String, String> toQuery) {
    try (InputStream in = Objects.requireNonNull(Templates.class.getResourceAsStream(file), file)) {
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      for (String entry : text.replaceAll("(?m)^--.*", "").strip().split(";(\\R\\s*|$)", 0)) {
        String[] namesAndBody = entry.split(":\\s+", 2);
        for (String name : namesAndBody[0].split(",\\s+", 0)) {
          queries.put(name, toQuery.apply(namesAndBody[1]));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String emptyTable(String columns) {
    return "SELECT "
        + columns.replaceAll("(\\w+) ([\\w\\[\\]]+)", "CAST(NULL AS $2) AS \"$1\"")
        + " WHERE false";
  }
}

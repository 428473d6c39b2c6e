package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.lake.serve.wire.Field;
import io.wadi.lake.serve.wire.Handshake;
import io.wadi.lake.serve.wire.PgType;
import io.wadi.lake.serve.wire.SqlState;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one query's templates can know of the lake and the session, looked up only if they ask. */
public final class Catalog {
  public static final String SCHEMA = "public";
  static final String DATABASE = Handshake.NAME;

  /** A view, which has a definition, or else a dataset. */
  public record Relation(
      String schema,
      String name,
      @Nullable String definition,
      long bytes,
      Supplier<List<Field>> columns) {}

  private final Supplier<List<Relation>> lake;
  private final Supplier<Map<String, String>> settings;
  private final int process;
  private final Map<String, String> written = new HashMap<>();
  private @Nullable Map<Integer, Relation> relations;

  public Catalog(
      Supplier<List<Relation>> lake, Supplier<Map<String, String>> settings, int process) {
    this.lake = lake;
    this.settings = settings;
    this.process = process;
  }

  /** The same catalog with only the relations of this name or number. */
  Catalog only(String relation) {
    Catalog part = new Catalog(lake, settings, process);
    part.relations = new LinkedHashMap<>(relations());
    part.relations
        .entrySet()
        .removeIf(
            one -> !List.of(one.getKey().toString(), one.getValue().name()).contains(relation));
    return part;
  }

  /** Whether the session's time zone has ever changed its offset. */
  boolean clocksChange() {
    return !ZoneId.of(settings.get().getOrDefault("timezone", "UTC")).getRules().isFixedOffset();
  }

  /** The value of a template's {@code $name}, mostly JSON. */
  String json(String name) {
    return written.computeIfAbsent(
        name,
        fact -> fact.equals("reserved_words") ? Identifiers.RESERVED_WORDS : fact(fact).toString());
  }

  /** What a constant such as {@code 'readings'::regclass} stands for. */
  String resolve(String type, String text) {
    String name = Identifiers.unquoted(text).replaceFirst("^(pg_catalog|public)\\.", "");
    if (type.equals("regproc") || text.matches("\\d+")) {
      return name;
    }
    if (type.equals("regclass") && name.startsWith("pg_")) {
      return "0"; // only ever compared with the columns of empty tables
    }
    String kind = type.equals("regclass") ? "relation" : type.equals("regtype") ? "type" : "schema";
    JsonNode names =
        kind.equals("relation")
            ? byNumber(r -> path(r, UnaryOperator.identity()))
            : fact(kind + "_names");
    return names.properties().stream()
        .filter(entry -> entry.getValue().asText().equalsIgnoreCase(name))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(
            () -> SqlState.UNKNOWN_OBJECT.error(kind + " \"" + name + "\" does not exist"));
  }

  private JsonNode fact(String name) {
    return switch (name) {
      case "settings" -> Trees.JSON.valueToTree(settings.get());
      case "process" -> Trees.JSON.valueToTree(process);
      case "types" -> types();
      case "type_names" -> typeNames();
      case "schema_names" -> schemaNames();
      case "relations" -> relationList();
      case "columns" -> columns();
      case "column_types" -> columnTypes();
      case "relation_names" -> byNumber(r -> path(r, Identifiers::quotedIfNeeded));
      case "definitions" -> byNumber(Relation::definition);
      case "qualified" -> byNumber(r -> r.schema().equals(SCHEMA) ? null : r.schema());
      case "sizes" -> sizes();
      case "total_size" ->
          Trees.JSON.valueToTree(relations().values().stream().mapToLong(Relation::bytes).sum());
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** A number follows from the name, so that it is the same in every session and query. */
  private Map<Integer, Relation> relations() {
    if (relations == null) {
      Map<Integer, Relation> numbered = new LinkedHashMap<>();
      for (Relation relation : lake.get()) {
        int number = number(relation.schema() + "." + relation.name());
        while (numbered.putIfAbsent(number, relation) != null) {
          number++;
        }
      }
      relations = numbered;
    }
    return relations;
  }

  private static int number(String name) {
    return name.equals(SCHEMA) ? 2200 : 16_384 + Math.floorMod(name.hashCode(), 2_000_000_000);
  }

  /** A relation's name, after its schema unless that is the usual one. */
  private static String path(Relation relation, UnaryOperator<String> spelling) {
    return (relation.schema().equals(SCHEMA) ? "" : spelling.apply(relation.schema()) + ".")
        + spelling.apply(relation.name());
  }

  private ObjectNode byNumber(Function<Relation, @Nullable String> property) {
    ObjectNode values = Trees.JSON.createObjectNode();
    relations()
        .forEach((number, relation) -> values.put(number.toString(), property.apply(relation)));
    return values.removeIf(JsonNode::isNull);
  }

  /** By number, and by name with and without the schema, in lower case. */
  private JsonNode sizes() {
    ObjectNode sizes = Trees.JSON.createObjectNode();
    relations()
        .forEach(
            (number, relation) ->
                Stream.of(
                        number.toString(),
                        path(relation, UnaryOperator.identity()),
                        relation.schema() + "." + relation.name())
                    .forEach(key -> sizes.put(key.toLowerCase(Locale.ROOT), relation.bytes())));
    return sizes;
  }

  private JsonNode schemaNames() {
    ObjectNode names = Trees.JSON.createObjectNode().put("11", "pg_catalog").put("2200", SCHEMA);
    relations().values().forEach(r -> names.put(String.valueOf(number(r.schema())), r.schema()));
    return names;
  }

  private JsonNode relationList() {
    ArrayNode list = Trees.JSON.createArrayNode();
    relations()
        .forEach(
            (number, relation) ->
                list.addObject()
                    .put("oid", number)
                    .put("name", relation.name())
                    .put("schema", relation.schema())
                    .put("namespace", number(relation.schema()))
                    .put("kind", relation.definition() == null ? "r" : "v"));
    return list;
  }

  /** A type is a place in {@link #columnTypes}, so that a large lake's columns fit in a query. */
  private JsonNode columns() {
    List<Field> types = distinctTypes();
    ArrayNode list = Trees.JSON.createArrayNode();
    for (Map.Entry<Integer, Relation> entry : relations().entrySet()) {
      Relation relation = entry.getValue();
      ObjectNode table = list.addObject().put("oid", entry.getKey());
      table.put("schema", relation.schema()).put("name", relation.name());
      for (Field field : relation.columns().get()) {
        table.withArrayProperty("columns").add(field.name());
        table.withArrayProperty("types").add(types.indexOf(field.unnamed()) + 1);
      }
    }
    return list;
  }

  private JsonNode columnTypes() {
    ArrayNode list = Trees.JSON.createArrayNode();
    for (Field field : distinctTypes()) {
      list.addObject()
          .put("oid", field.oid())
          .put("length", field.length())
          .put("modifier", field.modifier())
          .put("sql_name", field.array() ? "ARRAY" : field.type().sqlName)
          .put("name", (field.array() ? "_" : "") + field.type().shortName());
    }
    return list;
  }

  private List<Field> distinctTypes() {
    return relations().values().stream()
        .flatMap(relation -> relation.columns().get().stream())
        .map(Field::unnamed)
        .distinct()
        .toList();
  }

  private static JsonNode types() {
    ArrayNode list = Trees.JSON.createArrayNode();
    for (PgType type : PgType.values()) {
      list.addObject()
          .put("oid", type.oid)
          .put("name", type.shortName())
          .put("length", type.length)
          .put("category", String.valueOf(type.category))
          .put("element", 0)
          .put("array", type.arrayOid);
      list.addObject()
          .put("oid", type.arrayOid)
          .put("name", "_" + type.shortName())
          .put("length", -1)
          .put("category", "A")
          .put("element", type.oid)
          .put("array", 0);
    }
    return list;
  }

  private static JsonNode typeNames() {
    ObjectNode names = Trees.JSON.createObjectNode();
    for (PgType type : PgType.values()) {
      names.put(String.valueOf(type.oid), type.sqlName);
      names.put(String.valueOf(type.arrayOid), type.sqlName + "[]");
    }
    return names;
  }
}

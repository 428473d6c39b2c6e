package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.lake.duck.Quote;
import io.wadi.lake.serve.wire.Field;
import io.wadi.lake.serve.wire.Handshake;
import io.wadi.lake.serve.wire.PgType;
import io.wadi.lake.serve.wire.SqlState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one query's templates can know of the lake and the session, looked up only if they ask. */
public final class Catalog {
  public static final String SCHEMA = "public";
  static final String DATABASE = Handshake.NAME;

  /** The words that must be quoted to serve as names. */
  private static final String RESERVED_WORDS =
      """
      all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by
      case cast check collate collation column concurrently constraint create cross current_catalog
      current_date current_role current_schema current_time current_timestamp current_user default
      deferrable desc describe distinct do else end except false fetch for foreign freeze from full
      glob grant group having ilike in initially inner intersect into is isnull join lambda lateral
      leading left like limit localtime localtimestamp natural not notnull null offset on only or
      order outer overlaps pivot placing positional primary qualify references returning right select
      semi session_user show similar some summarize symmetric table tablesample then to trailing true
      union unique unpack unpivot user using variadic verbose when where window with"""
          .replaceAll("\\s+", "|");

  private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"]++|\"\")*+)\"");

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

  /** The value of a template's {@code $name}, mostly JSON. */
  String json(String name) {
    return written.computeIfAbsent(
        name, fact -> fact.equals("reserved_words") ? RESERVED_WORDS : fact(fact).toString());
  }

  /** What a constant such as {@code 'readings'::regclass} stands for. */
  String resolve(String type, String text) {
    String name = unquoted(text).replaceFirst("^(pg_catalog|public)\\.", "");
    if (type.equals("regproc") || text.matches("\\d+")) {
      return name;
    }
    if (type.equals("regclass") && name.startsWith("pg_")) {
      return "0"; // only ever compared with the columns of empty tables
    }
    String kind = type.equals("regclass") ? "relation" : type.equals("regtype") ? "type" : "schema";
    JsonNode names = kind.equals("relation") ? byNumber(r -> path(r, UnaryOperator.identity())) : fact(kind + "_names");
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
      case "relation_names" -> byNumber(r -> path(r, Catalog::quotedIfNeeded));
      case "definitions" -> byNumber(Relation::definition);
      case "qualified" -> byNumber(r -> r.schema().equals(SCHEMA) ? null : r.schema());
      case "sizes" -> sizes();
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

  private static String quotedIfNeeded(String name) {
    return name.matches("[a-z_][a-z0-9_]*") && !name.matches(RESERVED_WORDS)
        ? name
        : Quote.name(name);
  }

  private static String unquoted(String path) {
    return QUOTED
        .matcher(path)
        .replaceAll(name -> Matcher.quoteReplacement(name.group(1).replace("\"\"", "\"")));
  }

  private ObjectNode byNumber(Function<Relation, @Nullable String> property) {
    ObjectNode values = Trees.JSON.createObjectNode();
    relations()
        .forEach((number, relation) -> values.put(number.toString(), property.apply(relation)));
    return values.removeIf(JsonNode::isNull);
  }

  /** Each has the number and the names by which its size can be asked for. */
  private JsonNode sizes() {
    ArrayNode list = Trees.JSON.createArrayNode();
    relations()
        .forEach(
            (number, relation) ->
                list.addObject()
                    .put("bytes", relation.bytes())
                    .putArray("names")
                    .add(number.toString())
                    .add(path(relation, UnaryOperator.identity()))
                    .add(relation.schema() + "." + relation.name()));
    return list;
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

  private JsonNode columns() {
    ArrayNode list = Trees.JSON.createArrayNode();
    for (Map.Entry<Integer, Relation> entry : relations().entrySet()) {
      int place = 0;
      for (Field field : entry.getValue().columns().get()) {
        list.addObject()
            .put("relation", entry.getKey())
            .put("schema", entry.getValue().schema())
            .put("table", entry.getValue().name())
            .put("name", field.name())
            .put("number", ++place)
            .put("type", field.oid())
            .put("length", field.length())
            .put("modifier", field.modifier())
            .put("sql_type", field.array() ? "ARRAY" : field.type().sqlName)
            .put("short_type", (field.array() ? "_" : "") + field.type().shortName());
      }
    }
    return list;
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

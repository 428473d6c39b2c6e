package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;
import static java.util.stream.Collectors.joining;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Type.Collation;
import java.util.List;
import java.util.function.UnaryOperator;

/** {@code JSON_VALUE} and its kin, and {@code OPENJSON}. */
final class JsonFunctions {
  private static final int LONGEST_VALUE = 4000;
  private static final String IS_NESTED = "left(#0, 1) IN ('{', '[')";

  /** A column of {@code OPENJSON ... WITH}. */
  record Field(Column column, JsonPath path, boolean isJson) {}

  private JsonFunctions() {}

  static void addTo(Functions all) {
    all.add("JSON_VALUE", 2, 2, JsonFunctions::value);
    all.add("JSON_QUERY", 1, 2, JsonFunctions::query);
    all.add(
        "JSON_PATH_EXISTS",
        2,
        2,
        call ->
            Call.asInt(
                fill("json_exists(#0, #1)", call.text(0), JsonPath.parse(call.literal(1)).sql())));
    all.add(
        "ISJSON",
        1,
        1,
        call ->
            Call.asInt(fill("json_valid(#0) AND regexp_matches(#0, '^\\s*[\\[{]')", call.text(0))));
  }

  private static Value query(Call call) {
    JsonPath path = call.count() > 1 ? JsonPath.parse(call.literal(1)) : JsonPath.ROOT;
    return call.asText(JsonNumbers.restore(nested(JsonNumbers.protect(call.text(0)), path)));
  }

  /** Whatever is at the path, as text. */
  static String extract(String json, JsonPath path) {
    return JsonNumbers.restore(
        fill("json_extract_string(#0, #1)", JsonNumbers.protect(json), path.sql()));
  }

  private static Value value(Call call) {
    String json = call.text(0);
    if (call.value(1).literal() == null) {
      String path = "regexp_replace(" + call.text(1) + ", '^lax ', '')";
      return call.asText(value(json, path, "NULL"));
    }
    JsonPath path = JsonPath.parse(call.literal(1));
    String tooLong = path.isStrict() ? Template.error(path + " has over 4000 characters") : "NULL";
    return call.asText(heedingStrict(json, path, text -> value(text, path.sql(), tooLong)));
  }

  private static String value(String json, String path, String tooLong) {
    return Template.share(
        List.of(json, path),
        shared ->
            Template.once(
                List.of(
                    fill("CAST(json_value(#0, #1) AS VARCHAR)", shared.get(0), shared.get(1)),
                    shared.get(0),
                    shared.get(1)),
                found ->
                    fill(
                        "CASE WHEN starts_with(#0, '\"') THEN #1 ELSE #2 END",
                        found.get(0),
                        unquoted(found.get(0), tooLong),
                        JsonNumbers.asWritten(found.get(0), found.get(1), found.get(2)))));
  }

  /** A string has no more characters than its JSON has bytes, which are quicker to count. */
  private static String unquoted(String string, String tooLong) {
    return fill(
        "CASE WHEN strlen(#0) <= #1 THEN #2 WHEN length(#2) <= #1 THEN #2 ELSE #3 END",
        string,
        Integer.toString(LONGEST_VALUE),
        fill("json_extract_string(#0, '$')", string),
        tooLong);
  }

  private static String scalar(String json, JsonPath path) {
    return heedingStrict(
        json, path, text -> fill("json_extract_string(json_value(#0, #1), '$')", text, path.sql()));
  }

  /** What a lax reading gives, or an error if the path is strict and leads to no plain value. */
  private static String heedingStrict(String json, JsonPath path, UnaryOperator<String> lax) {
    if (!path.isStrict()) {
      return lax.apply(json);
    }
    return Template.share(
        json,
        text ->
            "CASE WHEN %s IS NOT NULL AND coalesce(json_type(%1$s, %s), 'ARRAY') IN ('ARRAY', 'OBJECT') THEN %s ELSE %s END"
                .formatted(
                    text,
                    path.sql(),
                    Template.error("there is no plain value at the strict path " + path),
                    lax.apply(text)));
  }

  /** The object or array at the path, as text. */
  private static String nested(String json, JsonPath path) {
    String found = fill("CAST(json_extract(#0, #1) AS VARCHAR)", json, path.sql());
    if (!path.isStrict()) {
      return Template.once(
          List.of(found), text -> fill("CASE WHEN " + IS_NESTED + " THEN #0 END", text.get(0)));
    }
    return fill(
        "CASE WHEN " + IS_NESTED + " THEN #0 WHEN #1 IS NOT NULL THEN error(#2) END",
        found,
        json,
        Quote.text("there is no object or array at the strict path " + path));
  }

  /** A row for each member of an object or array. */
  static Relation members(String json, JsonPath path) {
    String sql =
        "SELECT j.key, #0, CAST(CASE j.type WHEN 'NULL' THEN 0 WHEN 'VARCHAR' THEN if(#1, 2, 1)"
            + " WHEN 'BOOLEAN' THEN 3 WHEN 'ARRAY' THEN 4 WHEN 'OBJECT' THEN 5 ELSE 2 END AS INTEGER)"
            + " FROM json_each(#2) AS j";
    String value = "json_extract_string(j.value, '$')";
    return new Relation(
        fill(
            sql,
            JsonNumbers.restore(value),
            JsonNumbers.isMarked(value),
            nested(JsonNumbers.protect(json), path)),
        List.of(
            new Column("key", Type.TEXT.collated(Collation.EXACT)),
            new Column("value", Type.TEXT),
            new Column("type", Type.INT)));
  }

  /** A row for each element of an array, or one for an object. */
  static Relation records(String json, JsonPath path, List<Field> fields) {
    String elements =
        fill(
            "CASE left(#0, 1) WHEN '[' THEN json_extract(#0, '$[*]') WHEN '{' THEN [CAST(#0 AS JSON)] END",
            nested(JsonNumbers.protect(json), path));
    String columns = fields.stream().map(JsonFunctions::read).collect(joining(", "));
    return new Relation(
        "SELECT " + columns + " FROM (SELECT unnest(" + elements + ") AS element) AS j",
        fields.stream().map(Field::column).toList());
  }

  private static String read(Field field) {
    String text =
        field.isJson() ? nested("j.element", field.path()) : scalar("j.element", field.path());
    return new Conversion(field.column().type(), null, false)
        .apply(new Value(JsonNumbers.restore(text), Type.TEXT))
        .sql();
  }
}

package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;
import static java.util.stream.Collectors.joining;

import io.wadi.lake.tsql.Type.Kind;
import io.wadi.saql.syntax.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The functions that work on one row. */
final class Functions {
  static final int MANY = 254;

  private record Definition(int least, int most, Function<Call, Value> body) {}

  private static final Functions ALL = new Functions();

  private final Map<String, Definition> byName = new HashMap<>();

  private Functions() {
    DateFunctions.addTo(this);
    TextFunctions.addTo(this);
    NumberFunctions.addTo(this);
    JsonFunctions.addTo(this);
    add("ISNULL", 2, 2, Functions::isNull);
    add("COALESCE", 2, MANY, call -> inCommonType("coalesce", call));
    add("GREATEST", 1, MANY, call -> extreme("max", call));
    add("LEAST", 1, MANY, call -> extreme("min", call));
    add("NULLIF", 2, 2, Functions::nullIf);
    add("IIF", 3, 3, Functions::iif);
    add("CHOOSE", 2, MANY, Functions::choose);
    add("NEWID", 0, 0, call -> new Value("uuid()", Type.of(Kind.UNIQUEIDENTIFIER)));
    // A lake is every database and has every schema.
    add("DB_ID SCHEMA_ID", 0, 1, call -> Value.integer(1));
  }

  /** Several names are parted by spaces. */
  void add(String names, int least, int most, Function<Call, Value> body) {
    for (String name : names.split(" ", -1)) {
      byName.put(name, new Definition(least, most, body));
    }
  }

  static Value apply(Call call) {
    Definition definition = ALL.byName.get(call.name());
    if (definition == null) {
      throw Spelling.suggest(call.name(), ALL.byName.keySet())
          .map(meant -> Refusal.unsupported("the function " + call.name(), meant))
          .orElseGet(() -> Refusal.unsupported("the function " + call.name()));
    }
    call.expect(definition.least(), definition.most());
    return definition.body().apply(call);
  }

  private static Value isNull(Call call) {
    Type type = call.value(call.value(0).type().kind() == Kind.NULL ? 1 : 0).type();
    Type result =
        type.kind() == Kind.NESTED ? Type.TEXT : TimeZones.ofAny(type, call.valuesFrom(0));
    return new Value(
        fill("coalesce(#0, #1)", call.value(0).as(result), call.value(1).as(result)), result);
  }

  private static Value inCommonType(String function, Call call) {
    Type type = Types.common(call.valuesFrom(0));
    return new Value(function + "(" + list(call.valuesFrom(0), type) + ")", type);
  }

  private static Value extreme(String end, Call call) {
    Type type = Types.common(call.valuesFrom(0));
    if (!type.isText() || !call.ignoresCase()) {
      return inCommonType(end.equals("max") ? "greatest" : "least", call);
    }
    String pairs =
        "list_transform(list_filter([#0], lambda s: s IS NOT NULL), lambda s: [lower(s), s])";
    return new Value(
        fill("list_" + end + "(" + pairs + ")[2]", list(call.valuesFrom(0), type)), type);
  }

  private static Value nullIf(Call call) {
    Value first = call.value(0);
    Value second = call.value(1);
    Function<List<String>, String> body =
        sql -> {
          Value equal =
              Conditions.compare(
                  new Value(sql.get(0), first.type()),
                  "=",
                  new Value(sql.get(1), second.type(), second.literal()));
          return "CASE WHEN " + equal.sql() + " THEN NULL ELSE " + sql.get(0) + " END";
        };
    return new Value(Template.share(List.of(first.sql(), second.sql()), body), first.type());
  }

  private static Value iif(Call call) {
    Type type = Types.common(call.valuesFrom(1));
    return new Value(
        fill(
            "CASE WHEN #0 THEN #1 ELSE #2 END",
            Conditions.truth(call.value(0)),
            call.value(1).as(type),
            call.value(2).as(type)),
        type);
  }

  private static Value choose(Call call) {
    Type type = Types.common(call.valuesFrom(1));
    return new Value(
        fill(
            "list_extract([#0], greatest(#1, 0))", list(call.valuesFrom(1), type), call.integer(0)),
        type);
  }

  static String list(List<Value> values, Type type) {
    return values.stream().map(value -> value.as(type)).collect(joining(", "));
  }
}

package io.wadi.lake.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.wadi.lake.duck.Quote;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the bound expressions of a plan as SQL again. What it does not know, it loses.
 *
 * @param columns those of the operator's input, by their index
 */
record Tracer(IntFunction<Trace> columns) {
  private static final Map<String, String> INFIX =
      Map.of(
          "COMPARE_EQUAL", "=",
          "COMPARE_NOTEQUAL", "<>",
          "COMPARE_LESSTHAN", "<",
          "COMPARE_GREATERTHAN", ">",
          "COMPARE_LESSTHANOREQUALTO", "<=",
          "COMPARE_GREATERTHANOREQUALTO", ">=",
          "COMPARE_DISTINCT_FROM", "IS DISTINCT FROM",
          "COMPARE_NOT_DISTINCT_FROM", "IS NOT DISTINCT FROM",
          "CONJUNCTION_AND", "AND",
          "CONJUNCTION_OR", "OR");
  private static final Pattern PLAIN_TYPE =
      Pattern.compile(
          "BOOLEAN|U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|VARCHAR|DATE|TIME.*|INTERVAL|UUID");

  /** A condition on a file that holds whenever this one does. */
  Trace implied(JsonNode condition) {
    List<Trace> parts =
        condition.path("type").asText().startsWith("CONJUNCTION")
            ? condition.path("children").valueStream().map(this::implied).toList()
            : List.of();
    return switch (condition.path("type").asText()) {
      case "CONJUNCTION_AND" -> Trace.all(parts);
      case "CONJUNCTION_OR" -> Trace.combine(parts, sql -> "(" + String.join(" OR ", sql) + ")");
      default -> trace(condition);
    };
  }

  Trace trace(JsonNode expression) {
    String type = expression.path("type").asText();
    JsonNode children = expression.path("children");
    if (INFIX.containsKey(type)) {
      Stream<JsonNode> operands =
          children.isEmpty() ? fields(expression, "left", "right") : children.valueStream();
      return combine(operands, sql -> "(" + String.join(" " + INFIX.get(type) + " ", sql) + ")");
    }
    return switch (type) {
      case "BOUND_REF" -> columns.apply(expression.path("index").asInt());
      case "VALUE_CONSTANT" ->
          constant(expression.path("value")).map(Trace::constant).orElse(Trace.LOST);
      case "OPERATOR_CAST" -> cast(expression);
      case "BOUND_FUNCTION" -> function(expression);
      case "CASE_EXPR" -> choice(expression);
      case "OPERATOR_NOT" -> combine(children.valueStream(), sql -> "(NOT " + sql.get(0) + ")");
      case "OPERATOR_IS_NULL" ->
          combine(children.valueStream(), sql -> "(" + sql.get(0) + " IS NULL)");
      case "OPERATOR_IS_NOT_NULL" ->
          combine(children.valueStream(), sql -> "(" + sql.get(0) + " IS NOT NULL)");
      case "OPERATOR_COALESCE" ->
          combine(children.valueStream(), sql -> "coalesce(" + String.join(", ", sql) + ")");
      case "COMPARE_IN", "COMPARE_NOT_IN" ->
          combine(
              children.valueStream(),
              sql ->
                  "("
                      + sql.get(0)
                      + (type.contains("NOT") ? " NOT" : "")
                      + " IN ("
                      + String.join(", ", sql.subList(1, sql.size()))
                      + "))");
      case "COMPARE_BETWEEN" ->
          combine(
              fields(expression, "input", "lower", "upper"),
              sql -> "(" + sql.get(0) + " BETWEEN " + sql.get(1) + " AND " + sql.get(2) + ")");
      default -> Trace.LOST;
    };
  }

  private Trace cast(JsonNode cast) {
    String word = cast.path("try_cast").asBoolean() ? "TRY_CAST(" : "CAST(";
    return typeName(cast.path("return_type"))
        .map(type -> combine(fields(cast, "child"), sql -> word + sql.get(0) + " AS " + type + ")"))
        .orElse(Trace.LOST);
  }

  private Trace function(JsonNode call) {
    String name = call.path("name").asText();
    JsonNode children = call.path("children");
    if (name.equals("error")) {
      // TRY takes no volatile function, and needs only that this fails.
      return Trace.constant("CAST('fails' AS INTEGER)");
    }
    if (name.equals("list_transform")) {
      return lambda(call);
    }
    if (name.equals("struct_pack")) {
      List<String> fields =
          call.at("/return_type/type_info/child_types")
              .valueStream()
              .map(field -> Quote.text(field.path("first").asText()))
              .toList();
      return combine(
          children.valueStream(),
          sql ->
              IntStream.range(0, sql.size())
                  .mapToObj(i -> fields.get(i) + ": " + sql.get(i))
                  .collect(joining(", ", "{", "}")));
    }
    // Binding can take an argument away, such as the digits to which a decimal is rounded.
    if (call.path("original_arguments").size() > children.size()) {
      return Trace.LOST;
    }
    // The plan has what a session's macro of that name adds already.
    String builtIn = "system.main." + Quote.name(name);
    return combine(children.valueStream(), sql -> builtIn + "(" + String.join(", ", sql) + ")");
  }

  /** Only one that uses nothing but its element, as those of translated T-SQL do. */
  private Trace lambda(JsonNode call) {
    String body =
        new Tracer(index -> index == 0 ? Trace.constant("v") : Trace.LOST)
            .trace(call.at("/function_data/lambda_expr"))
            .constant();
    return body == null
            || call.path("children").size() != 1
            || call.at("/function_data/has_index").asBoolean()
        ? Trace.LOST
        : combine(
            call.path("children").valueStream(),
            sql -> "list_transform(" + sql.get(0) + ", lambda v: " + body + ")");
  }

  private Trace choice(JsonNode choice) {
    Stream<JsonNode> branches =
        choice
            .path("case_checks")
            .valueStream()
            .flatMap(check -> fields(check, "when_expr", "then_expr"));
    return combine(
        Stream.concat(branches, fields(choice, "else_expr")),
        sql ->
            IntStream.range(0, sql.size())
                .mapToObj(
                    i ->
                        (i == sql.size() - 1 ? " ELSE " : i % 2 == 0 ? " WHEN " : " THEN ")
                            + sql.get(i))
                .collect(joining("", "CASE", " END")));
  }

  private static Optional<String> constant(JsonNode constant) {
    JsonNode value = constant.path("value");
    if (constant.path("is_null").asBoolean()) {
      return Optional.of("NULL");
    }
    return typeName(constant.path("type"))
        .filter(
            type ->
                value.isValueNode()
                    && type.matches("VARCHAR|BOOLEAN|DOUBLE|.*INT|INTEGER|DECIMAL.*"))
        .map(
            type -> {
              int scale = constant.at("/type/type_info/scale").asInt();
              String text =
                  scale > 0
                      ? value.decimalValue().movePointLeft(scale).toPlainString()
                      : value.asText();
              return "CAST(" + Quote.text(text) + " AS " + type + ")";
            });
  }

  /** Nothing for a type with a collation or another name, since it would compare differently. */
  private static Optional<String> typeName(JsonNode type) {
    String id = type.path("id").asText();
    JsonNode details = type.path("type_info");
    if (id.equals("DECIMAL")) {
      return Optional.of(
          "DECIMAL(" + details.path("width") + "," + details.path("scale").asInt() + ")");
    }
    return Optional.of(id).filter(name -> details.isEmpty() && PLAIN_TYPE.matcher(name).matches());
  }

  private Trace combine(Stream<JsonNode> operands, Function<List<String>, String> operation) {
    return Trace.combine(operands.map(this::trace).toList(), operation);
  }

  private static Stream<JsonNode> fields(JsonNode node, String... names) {
    return Arrays.stream(names).map(node::path);
  }
}

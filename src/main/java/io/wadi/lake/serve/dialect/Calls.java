package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.sql.SQLException;
import java.util.Set;

/** Chooses the template for a function or an operator, unless its arguments show none is needed. */
final class Calls {
  private static final Set<String> SMALL_INTEGERS = Set.of("INTEGER", "SMALLINT", "NULL");

  private final Expansion expansion;
  private final Catalog catalog;

  Calls(Expansion expansion, Catalog catalog) {
    this.expansion = expansion;
    this.catalog = catalog;
  }

  ObjectNode change(ObjectNode call) throws SQLException {
    limitSize(call);
    JsonNode[] arguments = call.path("children").valueStream().toArray(JsonNode[]::new);
    String template = call.path("function_name").asText() + "/" + arguments.length;
    switch (template) {
      case "sum/1" -> {
        return expansion.expression(
            isSmallInteger(arguments[0]) ? "bigint sum" : "numeric sum", call);
      }
      case "//2" -> {
        if (isInterval(arguments[0])) {
          return call;
        }
        if (isNonZeroConstant(arguments[1])) {
          return call.put("function_name", "//");
        }
      }
      case "-/2" -> {
        if (mayBeInstant(arguments[0]) && mayBeInstant(arguments[1]) && catalog.clocksChange()) {
          return expansion.expression("elapsed", arguments);
        }
      }
      case "date_trunc/2" -> {
        String unit = String.valueOf(Trees.text(arguments[0]));
        if (unit.matches("(?i)h|hrs?|hours?") && catalog.clocksChange()) {
          return expansion.expression("start of hour", arguments[1]);
        }
      }
      case "corr/2", "regr_slope/2" -> {
        return expansion.expression("null for NaN", call);
      }
      case "!~%/2" -> {
        return expansion.expression("not", expansion.expression("~%/2", arguments));
      }
      case "%/2" -> {
        if (isNonZeroConstant(arguments[1])) {
          return call;
        }
      }
      case "~~/2", "!~~/2", "~~*/2", "!~~*/2" -> {
        String pattern = Trees.text(arguments[1]);
        if (pattern != null && !pattern.contains("\\")) {
          return call;
        }
      }
      case "to_char/2", "to_date/2", "to_timestamp/2" ->
          arguments[1] = Trees.string(DateFormats.translate(Trees.text(arguments[1])));
      case "pg_relation_size/1", "pg_table_size/1", "pg_total_relation_size/1" ->
          arguments[0] = expansion.expression("parse_ident/1", arguments[0]);
      case "timezone/2" -> {
        String zone = Trees.text(arguments[0]);
        if (zone != null) {
          call.withArrayProperty("children").set(0, Trees.string(Zones.inQuery(zone)));
        }
      }
      case "quantile_cont/1" -> {
        // DuckDB would round the result to the scale of a numeric.
        for (JsonNode order : call.at("/order_bys/orders")) {
          ((ObjectNode) order)
              .set("expression", expansion.expression("fraction", order.path("expression")));
        }
      }
      default -> {}
    }
    return expansion.has(template) ? expansion.expression(template, arguments) : call;
  }

  /** Closes the ways to a huge value that the lake's macros leave open. */
  private void limitSize(ObjectNode call) throws SQLException {
    if (call.path("catalog").asText().equalsIgnoreCase("system")
        || call.path("schema").asText().equalsIgnoreCase("system")) {
      call.put("catalog", "").put("schema", "");
    }
    JsonNode format = call.at("/children/0");
    if (call.path("function_name").asText().matches("printf|format") && format.isObject()) {
      call.withArrayProperty("children").set(0, expansion.expression("narrow format", format));
    }
  }

  private static boolean isNonZeroConstant(JsonNode expression) {
    return expression.at("/value/value").doubleValue() != 0;
  }

  private static boolean isInterval(JsonNode expression) {
    String function = expression.path("function_name").asText();
    return Trees.evidentType(expression).equals("INTERVAL")
        || (expression.has("else_expr") && isInterval(expression.path("else_expr")))
        || function.matches("age|to_\\w+s")
        || (function.matches("[-+*/]")
            && expression.path("children").valueStream().anyMatch(Calls::isInterval));
  }

  /** Rules out plain arithmetic, since a template that repeats its arguments must not nest. */
  private static boolean mayBeInstant(JsonNode expression) {
    if (expression.has("case_checks")) {
      return mayBeInstant(expression.path("else_expr"));
    }
    if (expression.path("is_operator").asBoolean()) {
      return isInterval(expression);
    }
    return !expression.path("class").asText().equals("PARAMETER")
        && Trees.evidentType(expression).matches("|NULL|VARCHAR|DATE|TIMESTAMP.*");
  }

  /** As in {@code sum(CASE WHEN hot THEN 1 ELSE 0 END)}. */
  private static boolean isSmallInteger(JsonNode expression) {
    return expression.has("case_checks")
        ? isSmallInteger(expression.path("else_expr"))
            && expression
                .path("case_checks")
                .valueStream()
                .allMatch(check -> isSmallInteger(check.path("then_expr")))
        : SMALL_INTEGERS.contains(Trees.evidentType(expression));
  }
}

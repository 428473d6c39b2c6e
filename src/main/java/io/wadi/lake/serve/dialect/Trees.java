package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.lake.duck.Duck;
import io.wadi.lake.serve.wire.PgException;
import io.wadi.lake.serve.wire.SqlState;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Between a query's text and DuckDB's syntax tree of it, by a database that reaches no file. */
final class Trees implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();
  private static final int MAX_NODES = 1_000_000;

  private final Duck duck = new Duck(256L << 20, List.of(), List.of("SET GLOBAL threads = 1"));
  private final Connection connection;
  private final PreparedStatement parse;
  private final PreparedStatement print;

  Trees() throws SQLException {
    connection = duck.connect();
    parse = connection.prepareStatement("SELECT json_serialize_sql(?::VARCHAR)::VARCHAR");
    print = connection.prepareStatement("SELECT json_deserialize_sql(?::VARCHAR::JSON)");
  }

  JsonNode parse(String sql) throws SQLException {
    try {
      JsonNode answer = JSON.readTree(call(parse, sql));
      if (!answer.path("error").asBoolean()) {
        return answer.at("/statements/0");
      }
      String message = answer.path("error_message").asText();
      throw message.startsWith("Only SELECT")
          ? SqlState.READ_ONLY.error("the lake is read-only here; only SELECT can be run")
          : SqlState.SYNTAX_ERROR.error(message);
    } catch (JsonProcessingException e) {
      throw tooComplex();
    }
  }

  String print(JsonNode statement) throws SQLException {
    spend(statement, MAX_NODES);
    ObjectNode whole = JSON.createObjectNode().put("error", false);
    whole.putArray("statements").add(statement);
    try {
      return call(print, JSON.writeValueAsString(whole));
    } catch (JsonProcessingException e) {
      throw tooComplex();
    }
  }

  static ObjectNode string(@Nullable String text) {
    ObjectNode constant =
        JSON.createObjectNode().put("class", "CONSTANT").put("type", "VALUE_CONSTANT");
    ObjectNode value = constant.putObject("value");
    value.putObject("type").put("id", text == null ? "NULL" : "VARCHAR");
    value.put("is_null", text == null);
    if (text != null) {
      value.put("value", text);
    }
    return constant;
  }

  /** The value of a string constant; null for any other expression. */
  static @Nullable String text(JsonNode expression) {
    return expression.at("/value/value").textValue();
  }

  /** Such as {@code INTEGER}; empty unless the expression is a constant or a cast. */
  static String evidentType(JsonNode expression) {
    return expression.at(expression.has("cast_type") ? "/cast_type/id" : "/value/type/id").asText();
  }

  /** Only a query that is not run has one, and DuckDB must be left to find its type. */
  static boolean hasPlaceholder(JsonNode expression) throws SQLException {
    return hasPart(expression, "class", "PARAMETER");
  }

  /** Refuses an expression that is too large to print, since the search would take as long. */
  static boolean hasPart(JsonNode expression, String field, String value) throws SQLException {
    spend(expression, MAX_NODES);
    return expression.findValuesAsText(field).contains(value);
  }

  @Override
  public synchronized void close() throws SQLException {
    try (duck) {
      connection.close();
    }
  }

  /** A template may use an argument twice, so nested ones could print without end. */
  private static int spend(JsonNode node, int allowance) {
    int left = allowance - 1;
    if (left < 0) {
      throw tooComplex();
    }
    for (JsonNode child : node) {
      left = spend(child, left);
    }
    return left;
  }

  private synchronized String call(PreparedStatement function, String argument)
      throws SQLException {
    function.setString(1, argument);
    try (ResultSet result = function.executeQuery()) {
      result.next();
      return result.getString(1);
    }
  }

  private static PgException tooComplex() {
    return SqlState.PAST_LIMIT.error(
        "the query is nested too deeply, or a part of it is too large");
  }
}

package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.lake.serve.wire.Field;
import io.wadi.lake.serve.wire.SqlState;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's ways to write a value as a string, and casts to the catalog's types. */
final class Casts {
  /** Followed by a length, the name that {@link Spelling} gives to {@code varchar(n)}. */
  static final String CUT_TO = "text cut to ";

  static final String INSTANT = "TIMESTAMP WITH TIME ZONE";

  /** A pattern for the types that a client sees as integers. */
  static final String INTEGERS = "U?(TINYINT|SMALLINT|INTEGER)|BIGINT";

  static final int MAX_PRECISION = 38;

  private static final int FREE_SCALE = 12;
  private static final int MAX_ELEMENTS = 50_000;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d{1,38}(\\.\\d{0,38})?|\\.\\d{1,38})([eE][-+]?\\d\\d?)?");
  private static final Pattern ELEMENT =
      Pattern.compile("(?s)\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"\\s*+|([^{}\",]++))(?:,|}\\z)");

  private final Expansion expansion;
  private final Catalog catalog;
  private int elementsRead;

  Casts(Expansion expansion, Catalog catalog) {
    this.expansion = expansion;
    this.catalog = catalog;
  }

  ObjectNode change(ObjectNode cast) throws SQLException {
    JsonNode operand = cast.path("child");
    JsonNode type = cast.path("cast_type");
    dropArraySizes(type);
    String text = Trees.text(operand);
    String typeName = type.at("/type_info/name").asText();
    if (typeName.matches("reg(class|namespace|type|proc)")) {
      // A name stands for its number, to be compared; a number for its name, to be shown.
      return text == null
          ? expansion.expression("::" + typeName, operand)
          : Trees.string(catalog.resolve(typeName, text));
    }
    if (typeName.startsWith(CUT_TO)) {
      return expansion.expression(
          "::varchar(n)", operand, Trees.string(typeName.substring(CUT_TO.length())));
    }
    String target = type.path("id").asText();
    if (text == null) {
      return switch (target) {
        case "DECIMAL" -> toNumeric(operand, cast);
        case "TIME" -> toTime(operand, cast);
        default -> cast;
      };
    }
    if (target.matches(INTEGERS) && isFraction(text) && !cast.path("try_cast").asBoolean()) {
      throw SqlState.BAD_TEXT.error(notAnInteger(text));
    }
    return switch (target) {
      case "LIST" -> text.startsWith("{") ? cast.set("child", list(text, cast)) : cast;
      case "BLOB" -> text.startsWith("\\x") ? expansion.expression("::bytea", operand) : cast;
      case "DECIMAL" -> numeric(text.strip(), cast);
      case "DATE", "TIMESTAMP", INSTANT ->
          cast.set("child", Trees.string(Moments.withOffset(text)));
      default -> cast;
    };
  }

  /** Makes {@code x = ANY('{1,2}')} an IN, whose strings take the type of {@code x}. */
  ObjectNode anyOfLiteral(ObjectNode any) throws SQLException {
    JsonNode source = any.at("/subquery/node/select_list/0");
    String text = Trees.text(source.at("/children/0"));
    if (text == null
        || !source.path("function_name").asText().equals("unnest")
        || !any.path("comparison_type").asText().equals("COMPARE_EQUAL")) {
      return any;
    }
    List<@Nullable String> elements = elements(text);
    ObjectNode in =
        expansion.expression(elements.isEmpty() ? "in nothing" : "in", any.path("child"));
    if (!elements.isEmpty()) {
      ArrayNode operands = in.putArray("children").add(any.path("child"));
      elements.forEach(element -> operands.add(Trees.string(element)));
    }
    return in;
  }

  /**
   * PostgreSQL ignores the size in {@code int[9]}; DuckDB would set that much aside for each row.
   */
  private static void dropArraySizes(JsonNode type) {
    if (type.path("id").asText().equals("ARRAY")) {
      ObjectNode list = ((ObjectNode) type).put("id", "LIST");
      list.withObjectProperty("type_info").put("type", "LIST_TYPE_INFO").remove("size");
    }
    type.forEach(Casts::dropArraySizes);
  }

  /** Whether it is a number with a point or an exponent, which DuckDB would round to fit. */
  static boolean isFraction(String text) {
    return NUMBER.matcher(text.strip()).matches() && !text.strip().matches("[-+]?\\d+");
  }

  static String notAnInteger(String text) {
    return "invalid input syntax for type integer: \"" + text + "\"";
  }

  /** DuckDB finds the time of day only of a timestamp without a zone. */
  private ObjectNode toTime(JsonNode operand, ObjectNode cast) throws SQLException {
    JsonNode ofInstant = withOperand(cast, expansion.expression("::timestamp", operand));
    return Trees.hasPlaceholder(operand)
        ? cast
        : expansion.byType(operand, INSTANT, ofInstant, cast);
  }

  private ObjectNode list(String literal, ObjectNode cast) throws SQLException {
    ObjectNode list = expansion.expression("list");
    for (String text : elements(literal)) {
      ObjectNode element = withOperand(cast, Trees.string(text));
      element.set("cast_type", cast.at("/cast_type/type_info/child_type").deepCopy());
      list.withArrayProperty("children").add(change(element));
    }
    return list;
  }

  /** A float goes by way of its digits, since DuckDB would make up more of them. */
  private ObjectNode toNumeric(JsonNode operand, ObjectNode cast) throws SQLException {
    String from = Trees.evidentType(operand);
    if (from.equals("DECIMAL") && isFreeNumeric(cast)) {
      return operand.at("/value/type/type_info/scale").asInt() > FREE_SCALE
          ? (ObjectNode) operand
          : cast;
    }
    if (!from.matches("|FLOAT|DOUBLE|VARCHAR")
        || operand.path("class").asText().equals("PARAMETER")) {
      return cast;
    }
    // PostgreSQL keeps 15 digits, but its seconds since 1970 are no float, and have 16.
    boolean isOfTime = Trees.hasPart(operand, "function_name", "date_part");
    JsonNode all = expansion.expression("all digits", Trees.string(isOfTime ? "%.16g" : "%.15g"));
    JsonNode fromFew = withOperand(cast, expansion.expression("few digits"));
    return expansion.expression("by digits", operand, fromFew, writtenOut(all, cast), cast);
  }

  private ObjectNode writtenOut(JsonNode text, ObjectNode cast) throws SQLException {
    return withOperand(cast, expansion.expression("written out", text));
  }

  private static ObjectNode withOperand(ObjectNode cast, JsonNode operand) {
    ObjectNode copy = cast.objectNode().setAll(cast);
    return copy.put("alias", "").set("child", operand);
  }

  private static boolean isFreeNumeric(ObjectNode cast) {
    JsonNode size = cast.at("/cast_type/type_info");
    return Field.FREE_NUMERIC.equals(
        "DECIMAL(" + size.get("width") + "," + size.get("scale") + ")");
  }

  /** A numeric without a stated precision gets the one that holds the constant exactly. */
  private ObjectNode numeric(String text, ObjectNode cast) throws SQLException {
    ObjectNode size = (ObjectNode) cast.at("/cast_type/type_info");
    if (!isFreeNumeric(cast)) {
      boolean hasExponent = text.contains("e") || text.contains("E");
      return hasExponent ? writtenOut(cast.path("child"), cast) : cast;
    }
    if (NUMBER.matcher(text).matches()) {
      BigDecimal value = new BigDecimal(text);
      int scale = Math.max(0, value.scale());
      int width = Math.max(value.setScale(scale).precision(), scale);
      if (width <= MAX_PRECISION) {
        size.put("width", width).put("scale", scale);
        return withOperand(cast, Trees.string(value.toPlainString()));
      }
    }
    boolean number = text.matches("(?i)[-+]?(nan|inf.*|[\\d.].*)");
    return number ? expansion.expression("::double", cast.path("child")) : cast;
  }

  private List<@Nullable String> elements(String literal) {
    List<@Nullable String> elements = new ArrayList<>();
    Matcher element = ELEMENT.matcher(literal);
    for (int at = 1; !literal.equals("{}"); at = element.end()) {
      if (!literal.startsWith("{") || !element.region(at, literal.length()).lookingAt()) {
        throw SqlState.BAD_TEXT.error("an array must be written like {a,b}, in one dimension");
      }
      if (++elementsRead > MAX_ELEMENTS) {
        throw SqlState.PAST_LIMIT.error("a query's arrays have over " + MAX_ELEMENTS + " elements");
      }
      String bare = element.group(2) == null ? null : element.group(2).strip();
      elements.add(
          bare == null
              ? element.group(1).replaceAll("(?s)\\\\(.)", "$1")
              : bare.equalsIgnoreCase("null") ? null : bare);
      if (element.group().endsWith("}")) {
        break;
      }
    }
    return elements;
  }
}

package io.wadi.lake.serve.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads a string as PostgreSQL would for the type that it is compared with. That type is known only
 * to DuckDB, so each reading gets a branch, of which DuckDB keeps one when it plans the query.
 */
final class Comparisons {
  private static final List<String> OPERANDS = List.of("left", "right", "input", "lower", "upper");

  private final Expansion expansion;

  Comparisons(Expansion expansion) {
    this.expansion = expansion;
  }

  /** Leaves any other node as it is. */
  ObjectNode change(ObjectNode comparison) throws SQLException {
    if (!comparison.path("type").asText().startsWith("COMPARE_")) {
      return comparison;
    }
    List<String> texts = operands(comparison).map(Trees::text).filter(Objects::nonNull).toList();
    JsonNode subject =
        operands(comparison).filter(each -> Trees.text(each) == null).findFirst().orElse(null);
    if (subject == null || texts.isEmpty() || Trees.hasPlaceholder(comparison)) {
      return comparison;
    }
    ObjectNode changed = comparison;
    if (texts.stream().anyMatch(text -> !Moments.withOffset(text).equals(text))) {
      JsonNode instants = copy(comparison, Moments::withOffset, other -> other);
      changed = expansion.byType(subject, Casts.INSTANT, instants, changed);
    }
    if (texts.stream().anyMatch(text -> !Moments.local(text).equals(text))) {
      JsonNode local = copy(comparison, Moments::local, other -> other);
      changed = expansion.byType(subject, "DATE|TIMESTAMP(_.*)?", local, changed);
    }
    List<String> fractions = texts.stream().filter(Casts::isFraction).toList();
    return fractions.isEmpty() ? changed : unrounded(comparison, subject, fractions, changed);
  }

  /** An integer refuses a fraction, and a numeric with too few decimals is given more. */
  private ObjectNode unrounded(
      ObjectNode comparison, JsonNode subject, List<String> fractions, JsonNode otherwise)
      throws SQLException {
    int needed = fractions.stream().mapToInt(text -> exact(text).scale()).reduce(0, Math::max);
    int scale = Math.min(needed, Casts.MAX_PRECISION);
    ObjectNode wide = expansion.expression("::widest numeric", subject);
    wide.withObject("/cast_type/type_info").put("scale", scale);
    JsonNode widened =
        copy(
            comparison,
            text -> Casts.isFraction(text) ? exact(text).toPlainString() : text,
            other -> other.equals(subject) ? wide : other);
    String numerics =
        IntStream.rangeClosed(0, scale)
            .mapToObj(String::valueOf)
            .collect(Collectors.joining("|", "UBIGINT|U?HUGEINT|DECIMAL\\(\\d+,(", ")\\)"));
    JsonNode refusal =
        expansion.expression("error", Trees.string(Casts.notAnInteger(fractions.get(0))));
    return expansion.byType(
        subject, Casts.INTEGERS, refusal, expansion.byType(subject, numerics, widened, otherwise));
  }

  private static BigDecimal exact(String number) {
    return new BigDecimal(number.strip()).stripTrailingZeros();
  }

  private static Stream<JsonNode> operands(JsonNode comparison) {
    return Stream.concat(
        OPERANDS.stream().filter(comparison::has).map(comparison::get),
        comparison.path("children").valueStream());
  }

  private static JsonNode copy(
      ObjectNode comparison, UnaryOperator<String> strings, UnaryOperator<JsonNode> others) {
    UnaryOperator<JsonNode> change =
        operand -> {
          String text = Trees.text(operand);
          return text == null ? others.apply(operand) : Trees.string(strings.apply(text));
        };
    ObjectNode copy = comparison.objectNode().setAll(comparison);
    OPERANDS.stream()
        .filter(comparison::has)
        .forEach(name -> copy.set(name, change.apply(comparison.get(name))));
    if (comparison.has("children")) {
      copy.putArray("children").addAll(operands(comparison).map(change).toList());
    }
    return copy.put("alias", "");
  }
}

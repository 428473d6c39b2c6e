package io.wadi.saql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.event.ConfigurationException;
import io.wadi.event.OperatorException;
import io.wadi.event.Shape;
import io.wadi.event.Struct;
import io.wadi.event.ValueType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;

/**
 * Runs changed conformance cases. Each is refused with a place, or else gives values of the types
 * that it promised, and the same rows when it is restored after each event. {@code -Drounds} and
 * {@code -Dseed} make a longer run.
 */
class QueryFuzzTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 1500);
  private static final Duration HUNG = Duration.ofMinutes(1);

  @Test
  void aChangedQueryRunsOrIsRefusedWithItsPlace() throws IOException {
    List<JsonNode> cases =
        ConformanceTest.cases().stream()
            .map(Named::getPayload)
            .filter(one -> !one.has("error") && !one.get("query").asText().contains("/*"))
            .toList();
    Mutator mutator =
        new Mutator(
            cases.stream().map(one -> one.get("query").asText()).toList(),
            new Random(Long.getLong("seed", 1)));
    int ran = 0;
    for (int round = 0; round < ROUNDS; round++) {
      JsonNode example = changed(mutator.pick(cases), mutator, round % 4);
      try {
        ran += assertTimeoutPreemptively(HUNG, () -> runs(example)) ? 1 : 0;
      } catch (RuntimeException | Error e) {
        throw new AssertionError(example.toPrettyString(), e);
      }
    }
    assertThat(ran).isBetween(ROUNDS / 5, ROUNDS * 4 / 5);
  }

  /** Makes so many changes by grammar, or with none one by token. */
  private static JsonNode changed(JsonNode original, Mutator mutator, int changes) {
    String query = original.get("query").asText();
    for (int i = 0; i < changes; i++) {
      query = mutator.byGrammar(query);
    }
    ObjectNode example = original.deepCopy();
    example.put("query", changes == 0 ? mutator.byToken(query) : query);
    for (Map.Entry<String, JsonNode> input : original.get("inputs").properties()) {
      example
          .withObjectProperty("inputs")
          .put(
              input.getKey(),
              ConformanceTest.rows(input.getValue()).stream()
                  .map(event -> mutator.event(event).toString())
                  .collect(Collectors.joining("\n")));
    }
    return example;
  }

  private static boolean runs(JsonNode example) {
    Driver job;
    try {
      job = ConformanceTest.run(example, false);
    } catch (ConfigurationException e) {
      assertThat(e.getMessage()).containsPattern("^q.asaql:\\d+:\\d+: [A-Z_]+: ");
      return false;
    } catch (OperatorException e) {
      assertThat(e.getMessage()).containsAnyOf("BAD_REFERENCE_DATA", "STATE_LIMIT");
      return false;
    }
    Driver restored = ConformanceTest.run(example, true);
    for (Query.Output output : job.query().outputs()) {
      List<Struct> rows = job.rows(Shape.fold(output.name()));
      rows.forEach(row -> checkTypes(output, row, example.get("inputs").toString()));
      if (job.query().graph().scans().stream()
          .allMatch(scan -> scan.isReference() || scan.timing() != null)) {
        assertThat(counted(restored.rows(Shape.fold(output.name())))).isEqualTo(counted(rows));
      }
    }
    return true;
  }

  private static void checkTypes(Query.Output output, Struct row, String events) {
    for (Query.Column column : output.columns()) {
      Object value = row.get(column.name());
      // A field that a star brings hides a later column of its name, whatever the type of that.
      boolean mayBeHidden =
          output.open() && Shape.fold(events).contains(Shape.fold("\"" + column.name() + "\\\":"));
      if (value != null && column.type() != null && !mayBeHidden) {
        assertThat(ValueType.of(value)).as(column.name()).isEqualTo(column.type());
      }
    }
  }

  private static Map<Object, Long> counted(List<Struct> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(ConformanceTest::comparable, Collectors.counting()));
  }
}

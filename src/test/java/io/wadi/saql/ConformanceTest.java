package io.wadi.saql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import io.wadi.event.ConfigurationException;
import io.wadi.event.Datetimes;
import io.wadi.event.DeadLetter;
import io.wadi.event.Json;
import io.wadi.event.Partition;
import io.wadi.event.Shape;
import io.wadi.event.Struct;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the cases in {@code src/test/resources/saql}. A case has a {@code query}, JSON lines for its
 * {@code inputs}, perhaps {@code reference} aliases and time {@code options}, and either {@code
 * expected} rows in any order or a word of the {@code error}.
 */
class ConformanceTest {
  static List<Named<JsonNode>> cases() throws IOException {
    List<Named<JsonNode>> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/saql"))) {
      for (Path file : files.sorted().toList()) {
        for (JsonNode one : new TomlMapper().readTree(file.toFile()).get("case")) {
          cases.add(Named.of(one.get("name").asText(), one));
        }
      }
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void holdsUndisturbed(JsonNode example) {
    check(example, false);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void holdsWhenRestoredAfterEachEvent(JsonNode example) {
    check(example, true);
  }

  private static void check(JsonNode example, boolean restoring) {
    List<String> failures;
    Driver job = null;
    try {
      job = run(example, restoring);
      failures =
          job.letters().stream()
              .filter(letter -> letter.stage() == DeadLetter.Stage.QUERY)
              .map(DeadLetter::reason)
              .toList();
    } catch (ConfigurationException e) {
      // The quoted query would hold the word in any case.
      failures = e.getMessage().lines().filter(line -> !line.matches(" *\\d+ \\|.*")).toList();
    }
    if (example.has("error")) {
      assertThat(String.join("\n", failures)).containsIgnoringCase(example.get("error").asText());
      return;
    }
    assertThat(failures).isEmpty();
    for (Map.Entry<String, JsonNode> output : example.get("expected").properties()) {
      assertThat(job.rows(Shape.fold(output.getKey())).stream().map(ConformanceTest::comparable))
          .containsExactlyInAnyOrderElementsOf(
              rows(output.getValue()).stream().map(ConformanceTest::comparable).toList());
    }
  }

  static Driver run(JsonNode example, boolean restoring) {
    Set<String> references = new HashSet<>();
    example.path("reference").forEach(alias -> references.add(alias.asText()));
    Set<String> streams = new TreeSet<>();
    example.get("inputs").fieldNames().forEachRemaining(streams::add);
    streams.removeAll(references);
    QuerySettings settings =
        QuerySettings.DEFAULT
            .withInputs(streams)
            .withReferences(references)
            .withTime(policy(example.path("options")));
    List<Partition> partitions =
        streams.stream().map(s -> new Partition(Shape.fold(s), "0")).toList();
    Driver job = new Driver(example.get("query").asText(), settings, partitions);
    references.forEach(alias -> job.reference(alias, rows(example.get("inputs").get(alias))));
    for (String alias : streams) {
      for (Struct fields : rows(example.get("inputs").get(alias))) {
        job.send(new Partition(Shape.fold(alias), "0"), Driver.event(fields, null));
        if (restoring) {
          job.restart();
        }
      }
    }
    return job.end();
  }

  private static TimePolicy policy(JsonNode options) {
    if (options.isEmpty()) {
      return TimePolicy.SAMPLE;
    }
    Map<String, String> given = new HashMap<>();
    for (int i = 0; i < options.size(); i += 2) {
      given.put(options.get(i).asText(), options.get(i + 1).asText().toUpperCase(Locale.ROOT));
    }
    return new TimePolicy(
        Duration.parse("PT" + given.get("--out-of-order")),
        Duration.parse("PT" + given.get("--late-arrival")),
        TimePolicy.Action.valueOf(given.get("--order-policy")));
  }

  static List<Struct> rows(JsonNode lines) {
    return lines
        .asText()
        .lines()
        .filter(l -> !l.isBlank())
        .map(l -> (Struct) Json.parse(l))
        .toList();
  }

  /** Floats are cut to nine digits, and the order of fields does not count. */
  static Object comparable(Object value) {
    if (value instanceof Struct record) {
      Map<String, Object> fields = new TreeMap<>();
      record.shape().names().forEach(name -> fields.put(name, comparable(record.get(name))));
      return fields;
    } else if (value instanceof List<?> array) {
      return array.stream().map(ConformanceTest::comparable).toList();
    } else if (value instanceof Double real) {
      return Double.valueOf(String.format(Locale.ROOT, "%.8e", real));
    }
    return value instanceof Instant time ? Datetimes.format(time) : value;
  }
}

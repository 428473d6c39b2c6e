package io.wadi.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The repository's own routes, with schedules that never come. */
class ShippedProjectTest {
  @TempDir private static Path project;
  private static TestConsole console;

  @BeforeAll
  static void start() throws IOException {
    try (Stream<Path> routes = Files.walk(Path.of("routes"))) {
      for (Path file : routes.toList()) {
        Files.copy(file, project.resolve(file));
      }
    }
    Files.writeString(
        project.resolve("application.properties"),
        Files.readString(Path.of("application.properties"))
            .replaceAll("schedule=.*", "schedule=0 0 0 1 1 ? 2099"));
    console = new TestConsole(project);
  }

  @AfterAll
  static void stop() {
    console.close();
  }

  @Test
  void aStreamJobShowsItsCountsLagAndHistory() {
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () -> {
              JsonNode job = job("stream");
              assertThat(job.at("/progress/counts/written").asLong()).isPositive();
              assertThat(job.get("progress").valueStream()).noneMatch(JsonNode::isNull);
              assertThat(job.get("history")).anyMatch(point -> point.get("read").asDouble() > 0);
            });
  }

  @Test
  void runNowCuratesWhatHasLandedForTheLakePage() throws IOException {
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> job("landing").at("/progress/counts/written").asLong() > 0);
    assertThat(job("curation").at("/schedule/runs")).isEmpty();
    console.call("POST", "jobs/" + job("curation").get("id").asText() + "/run", Map.of()).json();
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> job("curation").at("/schedule/runs").size() == 1);

    assertThat(console.get("lake").at("/datasets/0/name").asText()).isEqualTo("telemetry");
    assertThat(console.get("lake/columns?table=telemetry").findValuesAsText("name"))
        .contains("deviceId");
    assertThat(lake("SELECT COUNT(*) AS n FROM telemetry").json().at("/table/rows/0/0").asLong())
        .isPositive()
        .isEqualTo(job("curation").at("/schedule/rows").asLong());
    assertThat(lake("CREATE VIEW v AS SELECT 1 AS n").status()).isEqualTo(400);
  }

  @Test
  void theLakePageRefusesWhatWouldOverflowMemoryAndKeepsNamesAndOrder() throws IOException {
    String rows = " FROM GENERATE_SERIES(1, 3000)";
    String wide =
        "REPLACE(REPLICATE('x', 1000), 'x', REPLICATE('y', %d))"
            .formatted(Runtime.getRuntime().maxMemory() / 4_000_000);
    assertThat(lake("SELECT REPLICATE('x', 2000000000)").body()).contains("value too large");
    assertThat(lake("SELECT SPACE(value * 1000)" + rows).body()).contains("value too large");
    assertThat(lake("SELECT " + wide + rows).body()).contains("rows too wide");

    JsonNode answer = lake("SELECT value AS n, 1 AS n" + rows + " ORDER BY value DESC").json();
    assertThat(answer.at("/table/columns").findValuesAsText("name")).containsExactly("n", "n");
    assertThat(answer.at("/table/rows")).hasSize(1000);
    assertThat(answer.at("/table/rows/999/0").asText()).isEqualTo("2001");
    assertThat(answer.get("more").asBoolean()).isTrue();
    assertThat(lake("SELECT value" + ", 1".repeat(99) + rows).json().at("/table/rows"))
        .hasSize(500);
  }

  @Test
  void aScheduledJobHasANextRunUnlessItIsStopped() throws IOException {
    String path = "jobs/" + job("export").get("id").asText();
    Path file = project.resolve(job("export").get("file").asText());
    String before = Files.readString(file);
    assertThat(job("export").at("/flow/from/0/name").asText()).isEqualTo("MinuteAverages");

    console.call("POST", path + "/stop", Map.of()).json();
    assertThat(job("export").get("state").asText()).isEqualTo("stopped");
    assertThat(job("export").at("/schedule/next").isNull()).isTrue();
    assertThat(console.call("POST", path + "/run", Map.of()).body()).contains("NOT_SCHEDULED");

    console.call("POST", path + "/start", Map.of()).json();
    assertThat(job("export").get("state").asText()).isEqualTo("scheduled");
    assertThat(job("export").at("/schedule/next").asLong())
        .isGreaterThan(System.currentTimeMillis());
    assertThat(file).hasContent(before);
  }

  @Test
  void aRouteWhosePreconditionIsFalseIsOff() throws IOException {
    Files.writeString(
        project.resolve("routes/off.yaml"),
        "- route: {id: unused, precondition: 'false', from: {uri: 'timer:a', steps: [to: 'log:a']}}");
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .until(() -> job("route").get("state").asText().equals("off"));
  }

  private static TestConsole.Answer lake(String sql) throws IOException {
    return console.call("POST", "lake/query", Map.of("sql", sql));
  }

  private static JsonNode job(String kind) throws IOException {
    return console
        .get("overview")
        .get("jobs")
        .valueStream()
        .filter(job -> job.get("kind").asText().equals(kind))
        .findFirst()
        .orElseThrow();
  }
}

package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.wadi.camel.Jobs;
import io.wadi.testing.Postgres;
import io.wadi.testing.Readings;
import io.wadi.testing.Sql;
import io.wadi.testing.TestHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each route of {@code examples/} on three events, of which the query keeps two. */
class ExamplesTest {
  private static final String FIRST = "{\"deviceId\":\"d4\",\"seq\":25,\"temperature\":25.5}";
  private static final String SECOND = "{\"deviceId\":\"d5\",\"seq\":26,\"temperature\":26.5}";

  @TempDir private Path project;

  @ParameterizedTest
  @ValueSource(strings = {"to-sql", "to-jdbc"})
  void intoAnotherDatabase(String example) throws Exception {
    Sql reports = new Sql("jdbc:h2:" + project.resolve("reports"));
    reports.execute(
        "create table HotReadings (deviceId varchar(9), seq bigint, temperature double precision)");
    run(example, "reports.url=" + reports.url());
    assertThat(reports.rows("select * from HotReadings"))
        .containsExactly("d4|25|25.5", "d5|26|26.5");
  }

  @Test
  void intoJsonFiles() throws Exception {
    run("to-json-files", "");
    assertThat(onlyFile("data/json")).hasContent("[" + FIRST + "," + SECOND + "]");
  }

  @Test
  void intoCsvFiles() throws Exception {
    run("to-csv-files", "");
    assertThat(onlyFile("data/csv")).hasContent("deviceId,seq,temperature\nd4,25,25.5\nd5,26,26.5");
  }

  @Test
  void intoAnotherHub() throws Exception {
    try (TestHub alerts = new TestHub("alerts", 1)) {
      run("to-event-hub", "alerts.hub=" + alerts.connectionString());
      assertThat(alerts.bodies(0)).containsExactly(FIRST, SECOND);
    }
  }

  private void run(String example, String property) throws Exception {
    Run.of("init", project);
    Files.delete(project.resolve("routes/telemetry.camel.yaml"));
    Files.copy(
        Path.of("examples", example + ".camel.yaml"), project.resolve("routes/example.camel.yaml"));
    Files.copy(
        Path.of("examples/hot-readings.asaql"), project.resolve("routes/hot-readings.asaql"));
    Files.writeString(project.resolve("events.json"), Readings.lines(24, 26));
    Files.write(
        project.resolve("application.properties"),
        List.of("telemetry.source=events.json", property),
        StandardOpenOption.APPEND);
    Main main = new Project(project).start(Postgres.freePort());
    try {
      Jobs jobs = new Jobs(main.getCamelContext());
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () ->
                  assertThat(jobs.streams())
                      .map(job -> job.status().condition().describe())
                      .containsOnly("FINISHED"));
    } finally {
      main.stop();
    }
  }

  private Path onlyFile(String folder) throws IOException {
    try (Stream<Path> files = Files.list(project.resolve(folder))) {
      List<Path> all = files.toList();
      assertThat(all).hasSize(1);
      return all.get(0);
    }
  }
}

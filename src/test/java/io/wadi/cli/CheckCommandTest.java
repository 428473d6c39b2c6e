package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.testing.Postgres;
import io.wadi.testing.Sql;
import io.wadi.testing.TestHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  private static final String ROUTE =
      """
      - route:
          id: job
          from:
            uri: wadi-source:hub
            parameters:
              address: "{{source}}"
              consumerGroup: "{{group}}"
              start: oldest
            steps:
              - to: wadi-query:routes/job.asaql?outOfOrder=5s
              - to:
                  uri: wadi-table:first
                  parameters:
                    output: one
                    onError: retry
                    index: none
              - to: wadi-table:second?output=two
              - to:
                  uri: wadi-commit:db
                  parameters:
                    url: "{{db}}"
                    lease: 10s
      """;
  private static final String QUERY = "SELECT a INTO one FROM hub\nSELECT b INTO two FROM hub";

  @TempDir private Path project;

  @BeforeEach
  void create() throws IOException {
    Files.createDirectory(project.resolve("routes"));
    write("routes/job.yaml", ROUTE);
    write("routes/job.asaql", QUERY);
    settings("simulated:", "g", "jdbc:h2:" + project.resolve("data/db"));
  }

  @Test
  void twoRoutesCannotKeepTheirPositionsUnderOneName() throws IOException {
    write(
        "routes/more.yaml",
        ROUTE.replace("id: job", "id: more").replace("start: oldest", "job: job"));
    assertThat(Run.of("check", project).err()).contains("more.yaml", "DUPLICATE_JOB");
  }

  @Test
  void theShippedProjectHasNoMistakesAndNothingIsStarted(@TempDir Path shipped) {
    Run.of("init", shipped);
    assertThat(Run.of("check", shipped))
        .isEqualTo(new Run(0, "No mistakes found." + System.lineSeparator(), ""));
    assertThat(shipped.resolve("data")).doesNotExist();
  }

  @Test
  void allMistakesOfAllFilesAreReportedAtOnce() throws IOException {
    write(
        "routes/job.yaml",
        ROUTE
            .replace("oldest", "soon")
            .replace("5s", "5")
            .replace("retry", "again")
            .replace("none", "btree")
            .replace("output=two", "ouptut=two")
            .replace("10s", "long"));
    write("routes/job.asaql", QUERY.replace(" a ", " nosuch(a) ").replace(" b ", " other(b) "));
    write(
        "routes/often.yaml",
        "- from: {uri: 'quartz:t?cron=daily', steps: [log: x]}\n- route: {id: x}");
    write("routes/torn.yaml", "- route: [");
    write("routes/typo.yaml", "- from:\n    uri: timer:t\n    steps:\n      - lgo: x\n");
    Run run = Run.of("check", project);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(places(run))
        .containsExactly(
            "job.asaql:1:8: UNKNOWN_FUNCTION",
            "job.asaql:2:8: UNKNOWN_FUNCTION",
            "job.yaml line 8: BAD_START",
            "job.yaml line 10: BAD_OPTION",
            "job.yaml line 15: BAD_OPTION",
            "job.yaml line 16: BAD_OPTION",
            "job.yaml line 17: BAD_ROUTE",
            "job.yaml line 22: BAD_OPTION",
            "often.yaml line 1: BAD_OPTION",
            "often.yaml line 2: BAD_ROUTE",
            "torn.yaml line 1: BAD_ROUTE",
            "typo.yaml line 4: BAD_ROUTE");
  }

  @Test
  void eachStepThatTakesNoOutputOfTheQueryIsReported() throws IOException {
    write("routes/job.asaql", QUERY.replace("one", "uno").replace("two", "due"));
    assertThat(places(Run.of("check", project)))
        .containsExactly("job.yaml line 11: UNKNOWN_OUTPUT", "job.yaml line 17: UNKNOWN_OUTPUT");
  }

  @Test
  void connectingFindsTheSourcesAndEachTablesTroubleAndChangesNothing() throws IOException {
    Sql database = new Sql(Postgres.shared().newDatabase());
    database.execute("create table first (x int)", "create table second (y int)");
    try (TestHub hub = new TestHub("telemetry", 1)) {
      settings(hub.connectionString(), TestHub.MISSING_GROUP, database.url());
      assertThat(Run.of("check", project).exitCode()).isZero();
      assertThat(places(Run.of("check", project, "--connect")))
          .containsExactly(
              "job.yaml line 4: HUB_NOT_FOUND",
              "job.yaml line 11: TABLE_MISMATCH",
              "job.yaml line 17: TABLE_MISMATCH");
    }
    assertThat(database.rows("select tablename from pg_tables where schemaname not like '%\\_%'"))
        .containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void aDatabaseThatIsAwayIsNoMistakeOfTheFiles() throws IOException {
    settings(
        "simulated:",
        "g",
        "jdbc:postgresql://127.0.0.1:" + Postgres.freePort() + "/x?password=s3cret");
    Run run = Run.of("check", project, "--connect");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(places(run)).containsExactly("job.yaml line 18: DATABASE_UNAVAILABLE");
    assertThat(run.err()).doesNotContain("s3cret");
  }

  private static List<String> places(Run run) {
    return run.err()
        .lines()
        .filter(line -> line.startsWith("routes/"))
        .map(line -> line.replaceFirst("routes/(.*?: [A-Z_]+): .*", "$1"))
        .toList();
  }

  private void settings(String source, String group, String url) throws IOException {
    write("application.properties", "source=%s\ngroup=%s\ndb=%s".formatted(source, group, url));
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(project.resolve(file), text);
  }
}

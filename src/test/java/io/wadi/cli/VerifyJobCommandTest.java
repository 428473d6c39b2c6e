package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.wadi.testing.Postgres;
import io.wadi.testing.Readings;
import io.wadi.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyJobCommandTest {
  @TempDir private Path folder;
  private Path events;
  private Sql database;

  @BeforeEach
  void writeEvents() throws IOException {
    events = Files.writeString(folder.resolve("events.json"), Readings.lines(1, 300) + "{oops\n");
    database = new Sql(Postgres.shared().newDatabase());
  }

  @Test
  void aLostRowAndADoubledOneAreListedThoughTheCountAgrees() {
    ingest();
    assertThat(verify(0))
        .contains(
            "nothing differs; 301 of its events", "301 read, 300 written, 0 filtered, 1 dead");

    database.execute(
        "delete from readings where seq = 7",
        "insert into readings select * from readings where seq = 9");

    assertThat(verify(1))
        .contains(
            "lacks the row of events.json line 7", "has the extra row [d2, ", "1 rows missing");
  }

  @Test
  void aPositionThatPassedOverEventsAndAMissingLetterAreListed() {
    ingest();
    database.execute(
        "update wadi_checkpoints set total_read = total_read - 2", "delete from wadi_dead_letters");

    assertThat(verify(1))
        .contains("has 301 events before the job's positions, but it counted 299")
        .contains("counted 1 dead letters, but 0 are stored");
  }

  @Test
  void whatHasNotBeenReadOrHasChangedIsListed() throws IOException {
    Path file = events;
    events = Files.createDirectory(folder.resolve("in"));
    Files.copy(file, events.resolve("a.json"));
    Files.copy(file, events.resolve("b.json"));
    ingest();
    Files.writeString(
        events.resolve("a.json"), Readings.lines(301, 302), StandardOpenOption.APPEND);
    Files.writeString(events.resolve("b.json"), Readings.lines(400, 900));
    Files.copy(file, events.resolve("c.json"));

    assertThat(verify(1))
        .contains(
            "a.json: its end has not been read", "b.json: FILE_CHANGED", "c.json: has not been");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void valuesAreComparedAsTheirColumnsHoldThemAndRefusedRowsAreAccountedFor(boolean embedded)
      throws IOException {
    database = embedded ? new Sql("jdbc:h2:" + folder.resolve("db")) : database;
    database.execute(
        """
        create table readings (a real, b numeric(6, 2), c timestamp(3), d char(5), e boolean, f date,
          g uuid, h time, i smallint check (i < 5), j varchar(9) default 'none', k double precision)""");
    String event =
        """
        {"a":1.1,"b":2.345,"c":"2026-03-07T01:02:03.45678+01:00","d":"ab","e":1,"f":"2026-03-07",\
        "g":"6F9619FF-8B86-D011-B42D-00C04FC964FF","h":"14:05:00","i":%s,"k":-0.0%s}
        """;
    Files.writeString(
        events,
        event.formatted(1, "")
            + event.formatted(2, ",\"j\":\"x\"")
            + event.formatted(7, "")
            + event.formatted(0.5, ""));
    ingest();
    assertThat(verify(0)).contains("2 written", "2 dead-lettered");

    database.execute("update readings set b = 2.34 where i = 2");

    assertThat(verify(1)).contains("lacks the row of events.json line 2");
  }

  @Test
  void columnsThatDriftedStillAgree() throws IOException {
    Files.writeString(events, "{\"a\":1,\"b\":1.0,\"c\":true,\"d\":1e21}\n");
    ingest();
    Files.writeString(
        events,
        "{\"a\":1.5,\"b\":\"x\",\"c\":\"y\",\"d\":\"z\",\"e\":[1]}\n",
        StandardOpenOption.APPEND);
    ingest();

    assertThat(verify(0)).contains("2 written");
  }

  @Test
  void anUpsertedKeyHasTheValuesOfOneOfItsRows() throws IOException {
    Path query = Files.writeString(folder.resolve("q.asaql"), "SELECT deviceId, seq FROM input");
    ingest("--key", "deviceId", "--query", query);
    verify(0, "--key", "deviceId", "--query", query);

    database.execute("update readings set seq = -1 where deviceId = 'd3'");

    assertThat(verify(1, "--key", "deviceId", "--query", query)).contains("extra row [d3, -1]");
  }

  @Test
  void windowsAreCounted() throws IOException {
    Path query =
        Files.writeString(
            folder.resolve("q.asaql"),
            "SELECT COUNT(*) AS n FROM input TIMESTAMP BY ts GROUP BY TumblingWindow(second, 10)");
    ingest("--query", query);
    assertThat(verify(0, "--query", query)).contains("rows are not compared");

    database.execute("insert into readings values (100)");

    assertThat(verify(1, "--query", query)).contains("wrote 3 rows, but it holds 4");
  }

  @ParameterizedTest
  @CsvSource({"false, ''", "false, primary key", "true, primary key"})
  void aLostKeyOfAWindowIsFoundThoughOthersWereOverwritten(boolean embedded, String index)
      throws IOException {
    database = embedded ? new Sql("jdbc:h2:" + folder.resolve("db")) : database;
    database.execute(
        "create table readings (deviceId varchar(9) "
            + index
            + " check (deviceId <> 'd0'), n int)");
    Object[] options = latestWindows();
    ingest(options);
    Files.writeString(events, Readings.lines(401, 500), StandardOpenOption.APPEND);
    ingest(options);
    assertThat(verify(0, options)).doesNotContain("cannot be told");

    database.execute("delete from readings where deviceId = 'd3'");

    assertThat(verify(1, options))
        .contains("wrote 24 rows, at least 6 with new keys, but it holds 5");
  }

  @Test
  void aPartitionedTableSaysWhatCannotBeChecked() throws IOException {
    database.execute(
        "create table readings (deviceId text primary key, n int) partition by list (deviceId)",
        "create table part partition of readings default");
    ingest(latestWindows());

    assertThat(verify(0, latestWindows())).contains("a lost row cannot be told");
    database.execute("drop table readings");
    assertThat(verify(1, latestWindows())).contains("21 rows, but there is no such table");
  }

  @Test
  void eachTableIsCheckedByItselfWithAllItsOutputsAndReplays() throws IOException {
    Path routes = Files.createDirectory(folder.resolve("routes"));
    Files.writeString(folder.resolve("application.properties"), "");
    Files.writeString(
        routes.resolve("q.asaql"),
        Readings.QUERY
            + """
            SELECT deviceId, seq INTO latest FROM timed
            SELECT deviceId, -seq AS seq INTO negated FROM timed
            """);
    Files.writeString(
        routes.resolve("job.camel.yaml"),
        """
        - route:
            id: job
            from:
              uri: wadi-source:telemetry
              parameters: {address: events.json}
              steps:
                - to: wadi-query:routes/q.asaql
                - to: wadi-table:readings?output=readings
                - to: wadi-table:READINGS?output=negated
                - to: wadi-table:totals?output=totals
                - to: wadi-table:latest?output=latest&key=deviceId
                - to: {uri: "wadi-commit:db", parameters: {url: "%s"}}
        """
            .formatted(database.url()));
    database.execute(
        "create table totals (deviceId text, ends int, n int, total int, constraint early check (ends < 30))");
    Main main = new Project(folder).start(0);
    try {
      await()
          .ignoreExceptions()
          .atMost(Duration.ofMinutes(1))
          .until(() -> database.number("select count(*) from wadi_dead_letters") == 8);
    } finally {
      main.stop();
    }
    database.execute("alter table totals drop constraint early");
    assertThat(Run.of("dead-letters", "replay", "--db", database.url()).out())
        .startsWith("7 replayed");
    assertThat(Run.of("verify", "job", "job", folder).out()).contains("nothing differs");

    database.execute("delete from totals where deviceId = 'd1' and ends = 10");

    assertThat(Run.of("verify", "job", "job", folder).out())
        .contains("totals: the job wrote 21 rows, but it holds 20", "the output differ");
  }

  private Object[] latestWindows() throws IOException {
    Path query =
        Files.writeString(
            folder.resolve("q.asaql"),
            "SELECT deviceId, COUNT(*) AS n FROM input TIMESTAMP BY ts"
                + " GROUP BY deviceId, TumblingWindow(second, 10)");
    return new Object[] {"--key", "deviceId", "--query", query};
  }

  @Test
  void aJobThatNeverRanFails() {
    assertThat(run(List.of("verify", "ingest")).err()).contains("UNKNOWN_JOB");
    assertThat(database.rows("select tablename from pg_tables where schemaname = 'public'"))
        .isEmpty();
  }

  @Test
  void deadLettersAreKeptUnlessARetentionIsSet() throws IOException {
    ingest();
    database.execute("update wadi_dead_letters set created_at = created_at - interval '9 years'");
    Files.writeString(events, "{again\n" + Readings.lines(301, 301), StandardOpenOption.APPEND);
    ingest();
    assertThat(database.number("select count(*) from wadi_dead_letters")).isEqualTo(2);

    ingest("--job", "another", "--dead-letter-retention", "30d", "--table", "others");
    assertThat(database.number("select count(*) from wadi_dead_letters")).isEqualTo(4);
    ingest("--dead-letter-retention", "30d");

    assertThat(database.rows("select position from wadi_dead_letters where job <> 'another'"))
        .containsExactly("events.json line 302");
    verify(0, "--dead-letter-retention", "30d");
  }

  private void ingest(Object... more) {
    Run run = run(List.of("ingest"), more);
    assertThat(run.exitCode()).as(run.err()).isZero();
  }

  private String verify(int exitCode, Object... more) {
    Run run = run(List.of("verify", "ingest"), more);
    assertThat(run.exitCode()).as(run.out() + run.err()).isEqualTo(exitCode);
    return run.out();
  }

  private Run run(List<String> command, Object... more) {
    List<Object> arguments = new ArrayList<>(command);
    Collections.addAll(arguments, "--from", events, "--to", database.url());
    Collections.addAll(arguments, more);
    if (!arguments.contains("--table")) {
      Collections.addAll(arguments, "--table", "readings");
    }
    return Run.of(arguments.toArray());
  }
}

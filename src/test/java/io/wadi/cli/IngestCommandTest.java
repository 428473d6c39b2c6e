package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.event.Json;
import io.wadi.event.Struct;
import io.wadi.testing.Postgres;
import io.wadi.testing.Readings;
import io.wadi.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestCommandTest {
  private final Sql database = new Sql(Postgres.shared().newDatabase());
  @TempDir private Path folder;

  @Test
  void aSecondRunReadsOnlyWhatWasAppended() throws IOException {
    append(Readings.lines(1, 5000));
    assertThat(ingest().err()).contains("5000 read, 5000 written, 0 filtered, 0 dead-lettered");
    assertThat(ingest().err()).contains(" 0 read, 0 written");
    append(Readings.lines(5001, 5010));
    assertThat(ingest().err()).contains(" 10 read, 10 written");
    assertThat(database.rows("select count(*), count(distinct seq) from t"))
        .containsExactly("5010|5010");
  }

  @Test
  void renamingTheInputOrRespellingTheTableWritesNothingAgain() throws IOException {
    append(Readings.lines(1, 10));
    ingest();
    ingest("--query", query("SELECT * FROM events"));
    Run.of(
        "ingest",
        "--from",
        folder.resolve("events.json"),
        "--to",
        database.url(),
        "--table",
        "public.\"T\"");
    assertThat(database.number("select count(*) from t")).isEqualTo(10);
  }

  @Test
  void aTableInAnotherDatabasesUsualSchemaIsAnotherJob() throws IOException {
    append(Readings.lines(1, 10));
    ingest();
    Path events = folder.resolve("events.json");
    Run.of("ingest", "--from", events, "--to", database.url(), "--table", "dbo.t");
    assertThat(database.number("select count(*) from dbo.t")).isEqualTo(10);
  }

  @Test
  void renamingTheInputOfAWindowRepeatsNoWindow() throws IOException {
    String totals =
        "SELECT COUNT(*) AS n FROM %s TIMESTAMP BY ts GROUP BY TumblingWindow(second, 10)";
    append(Readings.lines(1, 200));
    ingest("--query", query(totals.formatted("one")));
    append(Readings.lines(201, 250));
    ingest("--query", query(totals.formatted("other")));
    assertThat(database.rows("select n from t order by n")).containsExactly("50", "100", "100");
  }

  @Test
  void aFileWhoseBeginningChangedStopsTheJob() throws IOException {
    append(Readings.lines(1, 10));
    ingest();
    Files.writeString(folder.resolve("events.json"), Readings.lines(11, 40));
    assertThat(ingest().exitCode()).isEqualTo(1);
    assertThat(database.number("select count(*) from t")).isEqualTo(10);
  }

  @Test
  void eachBadRecordCostsOnlyItselfAndIsReplayedOnce() throws IOException {
    database.execute(
        "create table t (id int primary key, name varchar(3) not null, v int check (v < 100))");
    append(
        """
        {"id":1,"name":"a","v":1}
        {"id":2,"name":
        {"id":3,"name":"b","v":"warm"}
        {"id":4,"name":"too long","v":1}
        {"id":5,"name":null,"v":1}
        {"id":6,"name":"c","v":100}
        {"id":1,"name":"d","v":2}
        {"id":7,"name":"e","v":3}
        """);
    Run run = ingest();
    assertThat(run.exitCode()).isZero();
    assertThat(run.err()).contains("8 read, 2 written, 0 filtered, 6 dead-lettered");
    assertThat(letters())
        .anySatisfy(
            letter -> {
              assertThat(letter.get("payload"))
                  .isEqualTo("{\"id\":4,\"name\":\"too long\",\"v\":1}");
              assertThat((String) letter.get("position")).contains("events.json", "4");
              assertThat((String) letter.get("reason")).contains("name");
            });

    database.execute(
        "alter table t alter name type text, alter name drop not null, drop constraint t_v_check");
    assertThat(replay()).contains("3 replayed, 3 still set aside");
    assertThat(replay()).contains("0 replayed, 3 still set aside");
    assertThat(letters()).hasSize(3);
    assertThat(database.rows("select id from t order by id"))
        .containsExactly("1", "4", "5", "6", "7");
  }

  @Test
  void aFailedCastIsReplayedThroughTheMendedQuery() throws IOException {
    append("{\"id\":1,\"v\":\"7\"}\n{\"id\":2,\"v\":\"x\"}\n{\"id\":0,\"v\":\"1\"}\n");
    assertThat(
            ingest("--query", query("SELECT id, CAST(v AS bigint) AS v FROM hub WHERE id > 0"))
                .err())
        .contains("3 read, 1 written, 1 filtered, 1 dead-lettered");
    ingest("--query", query("SELECT id, TRY_CAST(v AS bigint) AS v FROM hub WHERE id > 0"));
    assertThat(replay()).contains("1 replayed");
    assertThat(database.rows("select id, v from t order by id")).containsExactly("1|7", "2|null");
  }

  @Test
  void replayNeverReopensAWindow() throws IOException {
    append(Readings.lines(2, 300) + Readings.event(1) + "\n");
    ingest(
        "--query",
        query("SELECT COUNT(*) AS n FROM hub TIMESTAMP BY ts GROUP BY TumblingWindow(second, 10)"));
    assertThat(replay()).contains("0 replayed, 1 still set aside");
    assertThat(database.rows("select n from t order by n")).containsExactly("99", "100", "100");
  }

  @Test
  void aKeyMeansUpsert() throws IOException {
    append(Readings.lines(1, 100));
    ingest("--key", "deviceId");
    assertThat(database.rows("select count(*), min(seq) from t")).containsExactly("7|94");
  }

  @Test
  void aQueryAndTableThatCannotMatchAreRefusedAtStart() throws IOException {
    database.execute("create table t (device text, site text not null)");
    append(Readings.lines(1, 10));
    try (WadiProcess wadi =
        new WadiProcess(
            folder,
            "ingest",
            "--from",
            folder.resolve("events.json"),
            "--to",
            database.url(),
            "--table",
            "t",
            "--query",
            query("SELECT deviceId FROM hub"))) {
      assertThat(wadi.awaitExit()).isEqualTo(2);
      assertThat(wadi.log()).contains("deviceId", "site").doesNotContain("\tat ");
    }
  }

  @Test
  void secretsAreNotRepeatedInErrors() {
    for (Run run :
        List.of(
            Run.of(
                "ingest",
                "--from",
                "HostName=h;SharedAccessKeyName=n;SharedAccessKey=s3cret",
                "--to",
                database.url(),
                "--table",
                "t"),
            Run.of(
                "ingest",
                "--from",
                "simulated:",
                "--to",
                "jdbc:other://h?password=s3cret",
                "--table",
                "t"),
            Run.of(
                "ingest",
                "--from",
                "simulated:",
                "--to",
                database.url(),
                "--table",
                "t",
                "x;password=s3cret"),
            Run.of("ingest", "--from", "a", "--to", "b", "--table", "t", "--pasword", "s3cret"),
            Run.of("ingest", "--password", "s3cret{{"))) {
      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(run.err()).isNotEmpty().doesNotContain("s3cret");
    }
  }

  private Run ingest(Object... more) {
    Stream<Object> usual =
        Stream.of(
            "ingest",
            "--from",
            folder.resolve("events.json"),
            "--to",
            database.url(),
            "--table",
            "t");
    return Run.of(Stream.concat(usual, Stream.of(more)).toArray());
  }

  private String replay() {
    return Run.of("dead-letters", "replay", "--db", database.url()).out();
  }

  private List<Struct> letters() {
    return Run.of("dead-letters", "list", "--json", "--db", database.url())
        .out()
        .lines()
        .map(line -> (Struct) Json.parse(line))
        .toList();
  }

  private Path query(String text) throws IOException {
    return Files.writeString(folder.resolve("query.asaql"), text);
  }

  private void append(String text) throws IOException {
    Files.writeString(
        folder.resolve("events.json"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}

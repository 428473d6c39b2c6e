package io.wadi.lake.serve;

import static io.wadi.lake.serve.WireClient.NONE;
import static io.wadi.lake.serve.WireClient.ONE;
import static io.wadi.lake.serve.WireClient.transcript;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.lake.serve.WireClient.Reply;
import io.wadi.testing.Postgres;
import io.wadi.testing.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sends the same messages to the endpoint and to a real PostgreSQL that has the same rows. */
class LikePostgresTest {
  private static WireClient wadi;
  private static WireClient postgres;

  private interface Exchange {
    List<Reply> with(WireClient server) throws IOException;
  }

  @BeforeAll
  static void connect() throws Exception {
    String url = Postgres.shared().newDatabase();
    new Sql(url).execute("CREATE TABLE readings AS " + ServedLake.READINGS);
    postgres = new WireClient(Postgres.shared().port()).logIn(url.replaceAll(".*/|\\?.*", ""));
    wadi = ServedLake.shared().logIn();
  }

  @AfterAll
  static void disconnect() throws IOException {
    if (wadi != null) {
      wadi.close();
      postgres.close();
    }
  }

  @AfterEach
  void reset() throws IOException {
    for (WireClient client : List.of(wadi, postgres)) {
      client.simple("rollback; reset all");
    }
  }

  static Stream<String> queries() throws IOException {
    return cases(0);
  }

  static Stream<String> mistakes() throws IOException {
    return cases(1);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void aQueryGetsPostgresAnswer(String sql) throws IOException {
    assertThat(assertSame(false, server -> server.simple(sql)))
        .anyMatch(line -> line.startsWith("D "));
    assertSame(true, server -> server.batch(true, sql));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeGetsPostgresErrorCode(String sql) throws IOException {
    assertThat(assertSame(false, server -> errors(server.simple(sql)))).hasSize(1);
    assertSame(true, server -> errors(server.batch(true, sql)));
  }

  @Test
  void powerBiFindsTheTableAndGetsItsDataInBinary() throws IOException {
    assertThat(wadi.settings)
        .containsEntry("integer_datetimes", "on")
        .containsKey("server_version");
    List<Reply> loaded = wadi.batch(false, PowerBi.TYPES, PowerBi.COMPOSITES, PowerBi.ENUMS);
    List<String> types = WireClient.rows(loaded);
    assertThat(transcript(loaded, false)).endsWith("C SELECT 0", "Z I");
    assertThat(types)
        .isSubsetOf(WireClient.rows(postgres.batch(false, PowerBi.TYPES)))
        .isSortedAccordingTo((a, b) -> a.charAt(a.length() - 1) - b.charAt(b.length() - 1))
        .contains("pg_catalog|numeric|1700|0|0|b|0|0", "pg_catalog|_int8|1016|0|0|a|20|3");

    for (String sql : PowerBi.NAVIGATION) {
      // The catalog's own types differ in name, such as text for sql_identifier, and not in bytes.
      assertSame(
          true,
          server -> server.batch(true, sql).stream().filter(reply -> reply.type() != 'T').toList());
      assertSame(
          false,
          server ->
              server.simple("DISCARD ALL").stream().filter(reply -> reply.type() != 'S').toList());
    }
    assertThat(WireClient.rows(wadi.batch(false, PowerBi.SIZE)))
        .singleElement()
        .asString()
        .matches("\\d+");
    for (String sql : PowerBi.DATA) {
      assertThat(assertSame(true, server -> server.batch(true, sql)))
          .anyMatch(line -> line.startsWith("D "));
    }
  }

  @Test
  void eachBinaryValueComesBackWhenSentAsAParameter() throws IOException {
    List<String> values = queries().takeWhile(sql -> !sql.contains("readings")).toList();
    for (String sql : values) {
      List<Reply> replies = postgres.batch(true, sql);
      List<String> columns = replies.get(2).columns();
      for (Reply row : replies.stream().filter(reply -> reply.type() == 'D').toList()) {
        for (int i = 0; i < columns.size(); i++) {
          int type = Integer.parseInt(columns.get(i).replaceAll(".*:", ""));
          byte[] value = row.values().get(i);
          byte[] bytes = value == null ? new byte[0] : value;
          assertSame(
              true,
              server ->
                  server
                      .send('P', "", "select $1 as echo", ONE, type)
                      .send(
                          'B',
                          "",
                          "",
                          ONE,
                          ONE,
                          ONE,
                          value == null ? -1 : bytes.length,
                          bytes,
                          ONE,
                          ONE)
                      .send('D', "P")
                      .send('E', "", 0)
                      .send('S')
                      .untilReady());
        }
      }
    }
  }

  @Test
  void openParameterTypesAreInferred() throws IOException {
    String sql =
        "select \"Seq\" from readings where \"Seq\" > $1 and \"Time\" < $2 and \"DeviceId\" = $3";
    assertSame(
        false, server -> server.send('P', "", sql, NONE).send('D', "S").send('S').untilReady());
  }

  @Test
  void portalsAreSuspendedAndAFailureSkipsToTheSync() throws IOException {
    assertSame(
        false,
        server ->
            server
                .send('P', "s", "select \"Seq\" from readings order by 1", NONE)
                .send('B', "a", "s", NONE, NONE, NONE)
                .send('B', "b", "s", NONE, NONE, NONE)
                .send('E', "a", 1)
                .send('E', "b", 3)
                .send('E', "a", 2)
                .send('E', "b", 0)
                .send('E', "b", 0)
                .send('C', "Pa")
                .send('C', "Ss")
                .send('P', "", "-- ping", NONE)
                .send('B', "", "", NONE, NONE, NONE)
                .send('D', "P")
                .send('E', "", 0)
                .send('E', "a", 0)
                .send('E', "", 0)
                .send('S')
                .untilReady());
  }

  @Test
  void transactionsCursorsAndSettingsKeepPostgresState() throws IOException {
    String script =
        """
        ;
        set application_name = 'report'; show application_name
        begin; set time zone 'asia/kolkata'; savepoint a
        select timestamptz '2026-03-07 20:00' a, date_trunc('day', timestamptz '2026-03-07 20:00+00') b
        select 1/0
        select 1
        rollback to savepoint a; set local statement_timeout = '5min'; show statement_timeout
        declare c no scroll cursor for select "Seq" from readings order by 1; fetch forward 3 from c
        select current_setting('TimeZone'); fetch c; fetch all in c; close c
        fetch c
        commit
        show time zone; show statement_timeout; show transaction isolation level
        start transaction read only; set timezone to 'Europe/Berlin'; commit
        select timestamptz '2026-10-25 00:30+00' a, timestamptz '2026-10-25 01:30+00' b
        set timezone = 'Nowhere'
        set server_version = '9'
        reset all; select timestamptz '2026-03-07 20:00' a""";
    for (String sql : script.lines().toList()) {
      assertSame(
          false, server -> server.simple(sql).stream().filter(r -> r.type() != 'T').toList());
    }
  }

  @Test
  void timeIsCountedAcrossAChangeOfTheClocks() throws IOException {
    String times =
        """
        \sfrom (values (timestamptz '2026-10-25 00:30:00Z', timestamptz '2026-10-24 00:00:00Z'),
          ('2026-10-25 01:30:00Z', '2026-10-27 00:00:00Z'), ('2026-03-30 00:00:00Z', '2026-03-28 00:00:00Z')) v(t, u)""";
    assertSame(false, server -> server.simple("set timezone = 'Europe/Berlin'"));
    for (String sql :
        List.of(
            "select t - u a, u - t b, t - (t - u) c, (t - interval '1 day' - u) / 2 d" + times,
            "select date_trunc('hour', t) a, count(*)" + times + " group by 1 order by 1",
            "select max(t) - min(u) a, date_trunc('HOUR', max(t - u)) b" + times,
            "select t - lag(t) over (order by t) a, t::date - u::date > 0 b"
                + times
                + " order by t",
            "select \"Seq\" - \"Seq\" - \"Temperature\" a from readings order by \"Seq\"")) {
      assertThat(assertSame(false, server -> server.simple(sql)))
          .anyMatch(line -> line.startsWith("D "));
    }
  }

  /** The two notice a mistake at different steps, so of a failure only the error is compared. */
  private static List<Reply> errors(List<Reply> replies) {
    return replies.stream().filter(reply -> reply.type() == 'E').toList();
  }

  private static Stream<String> cases(int part) throws IOException {
    try (InputStream in = LikePostgresTest.class.getResourceAsStream("like-postgres.sql")) {
      String text = new String(in.readAllBytes(), UTF_8).split("-- Mistakes", 0)[part];
      return text.lines().filter(line -> line.matches("\\w.*"));
    }
  }

  private static List<String> assertSame(boolean binary, Exchange exchange) throws IOException {
    List<Reply> replies = exchange.with(wadi);
    List<String> actual = transcript(replies, binary);
    assertThat(actual)
        .as(() -> WireClient.rows(replies).toString())
        .isEqualTo(transcript(exchange.with(postgres), binary));
    return actual;
  }
}

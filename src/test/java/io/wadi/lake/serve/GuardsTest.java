package io.wadi.lake.serve;

import static io.wadi.lake.serve.WireClient.NONE;
import static io.wadi.lake.serve.WireClient.frame;
import static io.wadi.lake.serve.WireClient.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.wadi.lake.serve.WireClient.Reply;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.postgresql.util.PSQLException;

/** Who gets in, what they can reach, and how much they can take. */
class GuardsTest {
  private static final String ENDLESS = "select max(i) from generate_series(1, 1000000000000000) i";

  private final ServedLake lake = ServedLake.shared();

  @Test
  void onlyTheOneUserWithThePasswordGetsIn() {
    for (String wrong : List.of("&password=correct", "&user=postgres")) {
      assertThatThrownBy(() -> lake.connect(wrong))
          .hasFieldOrPropertyWithValue("SQLState", "28P01")
          .hasMessageNotContaining("correct");
    }
    assertThatThrownBy(
            () -> new ServeSettings("127.0.0.1", 0, " ", null, null, 1, Duration.ofHours(1), 1))
        .hasMessageStartingWith("NO_PASSWORD");
    assertThat(ServedLake.settings(1, Duration.ofHours(1)).toString()).doesNotContain("horse");
  }

  @Test
  void nothingOutsideTheLakeIsRead() throws Exception {
    Path outside = Files.writeString(lake.root.resolveSibling("outside.csv"), "a\nclassified\n");
    try (WireClient client = lake.logIn()) {
      assertThat(rows(client.simple("select device from read_json('raw/a.json')")))
          .containsExactly("Pump");
      for (String path :
          List.of(outside.toString(), "../outside.csv", "raw/../../*.csv", "file://" + outside)) {
        for (String sql :
            List.of(
                "select * from read_csv('%s')",
                "select * from pg_catalog.read_text(['%s'])",
                "select * from \"%s\"",
                "select * from glob('%s')",
                "select * from query('from read_csv(''%s'')')",
                "select pg_read_file('%s')")) {
          assertThat(client.simple(sql.formatted(path)))
              .as(sql, path)
              .noneMatch(reply -> reply.type() == 'D' || reply.text().contains("classified"));
        }
      }
      Files.createSymbolicLink(lake.root.resolve("link.csv"), outside);
      assertThat(client.simple("select * from read_csv('link.csv')"))
          .noneMatch(reply -> reply.type() == 'D');
      assertThat(state(client, "select getenv('PATH')")).isEqualTo("42883");
      assertThat(state(client, "select current_setting('temp_directory')")).isEqualTo("42704");
    }
  }

  @Test
  void nothingIsWritten() throws Exception {
    List<String> before = files();
    try (WireClient client = lake.logIn()) {
      client.simple("set default_transaction_read_only = off; set transaction read write");
      for (String sql :
          List.of(
              "create view v as select 1",
              "drop view lines",
              "delete from readings",
              "with one as (select 1) insert into readings select * from one")) {
        assertThat(state(client, sql)).as(sql).isEqualTo("25006");
      }
      for (String sql :
          List.of(
              "copy readings to '%s/x.csv'",
              "select 1; attach '%s/x.db'",
              "export database '%s/x'",
              "select * from enable_logging(storage := 'file', storage_path := '%s/x')",
              "select 1 as a into x",
              "set temp_directory = '%s/x'",
              "set memory_limit = '100GB'")) {
        assertThat(state(client, sql.formatted(lake.root))).as(sql).matches("0A000|42\\w+|25006");
      }
    }
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void aQueryIsCancelledByItsKeyAndTheSessionGoesOn() throws Exception {
    try (WireClient client = lake.logIn()) {
      FutureTask<List<Reply>> running = new FutureTask<>(() -> client.simple(ENDLESS));
      new Thread(running).start();
      await().atMost(Duration.ofSeconds(60)).until(() -> cancel(client.key) && running.isDone());
      assertThat(rows(running.get()).get(0)).contains("57014", "user request");

      cancel(client.key); // with nothing to cancel
      assertThat(rows(client.simple("select 1"))).containsExactly("1");

      client.simple("set statement_timeout = 500");
      client.send('Q', ENDLESS);
      cancel(client.key + 1);
      assertThat(rows(client.untilReady()).get(0)).contains("57014", "statement timeout");
    }
    try (Connection connection = lake.connect("");
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.execute(ENDLESS))
          .hasFieldOrPropertyWithValue("SQLState", "57014");
    }
  }

  @Test
  void theServersLimitsOnTimeAndConnectionsHold() throws Exception {
    try (ServedLake small =
        new ServedLake(lake.root, ServedLake.settings(1, Duration.ofMillis(300)))) {
      try (WireClient client = small.logIn()) {
        assertThat(state(client, "set statement_timeout = '1h'; " + ENDLESS)).isEqualTo("57014");
        assertThatThrownBy(() -> small.connect(""))
            .hasFieldOrPropertyWithValue("SQLState", "53300");
      }
      await()
          .atMost(Duration.ofSeconds(60))
          .ignoreException(PSQLException.class)
          .untilAsserted(() -> small.connect("").close());
    }
  }

  @Test
  void silentConnectionsLockNobodyOut() throws Exception {
    List<WireClient> silent = new ArrayList<>();
    try {
      while (silent.size() < 130) {
        silent.add(new WireClient(lake.port()));
      }
      lake.connect("").close();
      assertThatThrownBy(silent.get(0)::read).isInstanceOf(EOFException.class);
    } finally {
      for (WireClient client : silent) {
        client.close();
      }
    }
  }

  @Test
  void whatIsTooLargeIsRefusedAndTheSessionGoesOn() throws Exception {
    try (WireClient client = lake.logIn()) {
      assertThat(state(client, "select len(list(i)) from generate_series(1, 10000000000) i"))
          .isEqualTo("53200");
      assertThat(state(client, "select 1" + ",1".repeat(60_000))).isEqualTo("54000");
      assertThat(state(client, "select i" + "/i".repeat(40) + " from generate_series(1, 1) i"))
          .isEqualTo("54000");
      for (String step : List.of(" = '1.5')", ")::time", ")::float8::numeric(9, 2)")) {
        String nested = "(".repeat(40) + "i" + step.repeat(40);
        assertThat(state(client, "select " + nested + " from generate_series(1, 1) i"))
            .as(step)
            .isEqualTo("54000");
      }
      assertThat(state(client, "select " + "abs(".repeat(5000) + "1" + ")".repeat(5000)))
          .matches("54000|42601");
      client.send('P', "", "select generate_series(1, 9)", NONE);
      for (int i = 0; i < 9; i++) {
        client.send('B', "p" + i, "", NONE, NONE, NONE);
      }
      assertThat(rows(client.send('S').untilReady()).get(0)).contains("54000");
      assertThat(rows(client.simple("select 1"))).containsExactly("1");

      client.write(new byte[] {'Q', 127, 0, 0, 0});
      assertThat(client.read().text()).contains("FATAL", "08P01");
    }
  }

  @Test
  void aHugeValueIsRefusedBeforeItIsBuilt() throws Exception {
    try (WireClient client = lake.logIn()) {
      for (String value :
          List.of(
              "repeat('x', 4000000000)",
              "repeat(repeat('x', 60000), 60000)",
              "repeat(array[1], 4000000000)",
              "system.main.repeat('x', 4000000000)",
              "lpad('x', 2000000000)",
              "rpad('x', i::int * 1000, 'y')",
              "bitstring('1', 2000000000)",
              "format('%2000000000s', i)",
              "printf('%*d', 2000000000, i)",
              "format('{:>2000000000}', 1, 2, 3, 4)",
              "range(4000000000)",
              "generate_series(1, i * 100)",
              "generate_series(4000000000, 1, -2)",
              "generate_series('2026-01-01', now(), '1 microsecond')",
              "list_resize(array[1], 4000000000)")) {
        String sql = "select " + value + " from generate_series(1, 3000) i";
        assertThat(rows(client.simple(sql)).get(0)).as(sql).contains("54000", "value too large");
      }
      assertThat(rows(client.simple("select null::int[100000][100000] is null")))
          .containsExactly("t");
      assertThat(rows(client.simple("select count(*) from (select generate_series(1, 1000000))")))
          .containsExactly("1000000");
    }
  }

  @Test
  void rowsThatWouldOverflowTheHeapAreRefusedAndFewerOfThemAreSent() throws Exception {
    // Constants, which DuckDB holds once and its driver would copy for every row.
    String text =
        "replace(repeat('x', 1000), 'x', repeat('y', %s))"
            .formatted(Runtime.getRuntime().maxMemory() / 2_000_000);
    try (WireClient client = lake.logIn()) {
      for (String value : List.of(text, text + "::bytea")) {
        String sql = "select i, " + value + " from generate_series(1, %s) i";
        assertThat(rows(client.simple(sql.formatted(3000))).get(0)).contains("54000", "too wide");
        assertThat(client.simple(sql.formatted(2))).filteredOn(r -> r.type() == 'D').hasSize(2);
      }
      String late = "select if(i > 200000, " + text + ", '') from generate_series(1, 210000) i";
      assertThat(state(client, late)).isEqualTo("54000");
    }
  }

  private boolean cancel(long key) throws IOException {
    try (WireClient other = new WireClient(lake.port())) {
      other.write(frame(80_877_102, key));
      return other.finish().isEmpty();
    }
  }

  private static String state(WireClient client, String sql) throws IOException {
    List<String> said = WireClient.transcript(client.simple(sql), false);
    return said.get(said.size() - 2).replaceFirst("^E ", "");
  }

  private List<String> files() throws IOException {
    try (Stream<Path> files = Files.walk(lake.root)) {
      return files.map(file -> file + " " + file.toFile().length()).sorted().toList();
    }
  }
}

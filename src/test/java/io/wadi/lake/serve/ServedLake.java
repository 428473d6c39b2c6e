package io.wadi.lake.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.cli.Wadi;
import io.wadi.lake.query.Lake;
import io.wadi.store.Stores;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A small lake behind the endpoint on loopback. */
final class ServedLake implements AutoCloseable {
  static final String PASSWORD = "correct horse";

  /** The rows of the dataset {@code readings}, in SQL that PostgreSQL and DuckDB share. */
  static final String READINGS =
      """
      SELECT d::text AS "DeviceId", s::int8 AS "Seq", t::float8 AS "Temperature", (w || '+00')::timestamptz AS "Time",
        c::numeric(9, 2) AS "Cost", o::bool AS "Ok"
      FROM (VALUES ('d1', 1, 20.5, '2026-03-07 14:05:09.25', 1.25, true), ('d1', 2, 21.5, '2026-03-07 14:35:10.5', 2.5, false),
        ('d2', 3, NULL, '2026-03-08 00:00:00', NULL, NULL), ('d2', 4, 30.25, '2026-03-09 23:59:59', -10000, true)) v(d, s, t, w, c, o)""";

  private static ServedLake shared;

  final Path root;
  private final Lake lake;
  private final LakeServer server;

  ServedLake(Path root, ServeSettings settings) throws SQLException {
    this.root = root;
    lake = new Lake(Stores.at(root.toString(), root, () -> null));
    server = new LakeServer(lake, settings);
  }

  /** Has the dataset {@code readings}, and the view {@code lines} over a raw file. */
  static synchronized ServedLake shared() {
    try {
      if (shared == null) {
        Path root =
            Files.createDirectory(
                Files.createTempDirectory(Path.of("target").toAbsolutePath(), "served")
                    .resolve("lake"));
        Files.writeString(
            Files.createDirectory(root.resolve("raw")).resolve("a.json"),
            "{\"device\":\"Pump\"}\n");
        curate(root, "readings", READINGS + ", raw", "none");
        wadi(
            "lake",
            "query",
            "--root",
            root,
            """
            CREATE VIEW lines AS SELECT JSON_VALUE(doc, '$.device') AS device FROM OPENROWSET(BULK 'raw/*.json',
              FORMAT = 'csv', FIELDTERMINATOR = '0x0b', FIELDQUOTE = '0x0b') WITH (doc nvarchar(max)) AS r""");
        shared = new ServedLake(root, settings(64, Duration.ofMinutes(2)));
      }
      return shared;
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static ServeSettings settings(int maxConnections, Duration timeLimit) {
    return new ServeSettings(
        "127.0.0.1", 0, PASSWORD, null, null, maxConnections, timeLimit, 128 << 20);
  }

  static void curate(Path root, String dataset, String query, String partitions)
      throws IOException {
    Path file = Files.writeString(root.resolve(dataset + ".sql"), query);
    wadi(
        "lake",
        "curate",
        "--root",
        root,
        "--dataset",
        dataset,
        "--query",
        file,
        "--dialect=duckdb",
        "--partition-by=" + partitions);
  }

  static String wadi(Object... arguments) {
    StringWriter said = new StringWriter();
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(Wadi.execute(new PrintWriter(said), new PrintWriter(said), words))
        .as(said::toString)
        .isZero();
    return said.toString();
  }

  int port() {
    return server.port();
  }

  String url(String options) {
    return "jdbc:postgresql://127.0.0.1:"
        + port()
        + "/wadi?user=wadi&password=correct+horse"
        + options;
  }

  Connection connect(String options) throws SQLException {
    return DriverManager.getConnection(url(options));
  }

  WireClient logIn() throws Exception {
    return new WireClient(port()).logIn("wadi");
  }

  /** What the real psql prints, errors too, with columns joined by {@code |}. */
  String psql(String... commands) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of("psql", "-XAt", "-h", "127.0.0.1", "-p", "" + port(), "-U", "wadi"));
    for (String each : commands) {
      command.addAll(List.of("-c", each));
    }
    ProcessBuilder psql = new ProcessBuilder(command).redirectErrorStream(true);
    psql.environment().put("PGPASSWORD", PASSWORD);
    return new String(psql.start().getInputStream().readAllBytes(), UTF_8);
  }

  @Override
  public void close() throws IOException, SQLException {
    try (lake) {
      server.close();
    }
  }
}

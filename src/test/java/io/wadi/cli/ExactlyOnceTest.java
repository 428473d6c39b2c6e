package io.wadi.cli;

import io.wadi.testing.Postgres;
import io.wadi.testing.Readings;
import io.wadi.testing.Sql;
import io.wadi.testing.TcpProxy;
import io.wadi.testing.TestHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The shipped route in a process of its own, between the Azure SDK on a test hub and a real
 * PostgreSQL, while events keep coming.
 */
class ExactlyOnceTest {
  private static final int PARTITIONS = 4;
  private static Postgres postgres;

  private final TestHub hub = new TestHub("telemetry", PARTITIONS);
  private final Random random = new Random(7);
  private final Sql database = new Sql(postgres.newDatabase());
  @TempDir private Path project;
  private Plant plant;

  @BeforeAll
  static void startServer() {
    postgres = new Postgres();
  }

  @AfterAll
  static void stopServer() {
    if (postgres != null) {
      postgres.close();
    }
  }

  @BeforeEach
  void startDevices() throws IOException {
    plant = new Plant(project, database, PARTITIONS, hub::append);
    Run.of("init", project);
    Files.writeString(project.resolve("routes/telemetry.asaql"), Readings.QUERY);
    editRoute("MinuteAverages", "totals");
    editRoute("output: averages", "output: totals");
    // An upsert would hide a row that is written twice.
    editRoute("key: deviceId, windowEnd", "");
    editRoute(" user:", " lease: 3s\n                    user:");
    plant.sendEvery(Duration.ofMillis(1));
  }

  @AfterEach
  void stop() {
    plant.close();
    hub.close();
  }

  @Test
  void twentyKills() throws Exception {
    killAgainAndAgain(20);
    start(database.url());
    plant.assertEveryEventIsStoredOnce();
  }

  @Test
  void killsWithAWriterPerPartition() throws Exception {
    Files.writeString(
        project.resolve("routes/telemetry.asaql"),
        Readings.QUERY
            .replace("BY ts", "BY ts PARTITION BY PartitionId")
            .replace("GROUP BY", "GROUP BY PartitionId,"));
    editRoute("consumerGroup:", "writers: per-partition\n        consumerGroup:");
    killAgainAndAgain(4);
    start(database.url());
    plant.assertEveryEventIsStoredOnce();
  }

  @Test
  void theDatabaseCrashesAndTheHubDropsItsLinks() throws Exception {
    start(database.url());
    for (int i = 0; i < 3; i++) {
      awaitProgress();
      postgres.crash();
      postgres.start();
      awaitProgress();
      hub.cutLinks();
    }
    plant.assertEveryEventIsStoredOnce();
  }

  @Test
  void theLinkIsCutDuringCommits() throws Exception {
    try (TcpProxy proxy = new TcpProxy(postgres.port())) {
      start(proxy.url(database.url()));
      for (int i = 0; i < 6; i++) {
        awaitProgress();
        int struck = proxy.troubles();
        proxy.plan(TcpProxy.Trouble.values()[i % TcpProxy.Trouble.values().length]);
        plant.eventually(() -> proxy.troubles() > struck);
      }
      plant.assertEveryEventIsStoredOnce();
    }
  }

  @Test
  void aFrozenInstanceWakesBesideItsSuccessor() throws Exception {
    WadiProcess active = start(database.url());
    awaitProgress();
    WadiProcess standby = start(database.url());
    awaitStandbys(standby, 1);
    for (int i = 0; i < 4; i++) {
      WadiProcess frozen = i % 2 == 0 ? active : standby;
      int before = standbys(frozen);
      awaitProgress();
      frozen.signal("STOP");
      awaitProgress();
      awaitProgress();
      frozen.signal("CONT");
      awaitStandbys(frozen, before + 1);
    }
    plant.assertEveryEventIsStoredOnce();
  }

  private void killAgainAndAgain(int kills) throws Exception {
    for (int i = 0; i < kills; i++) {
      WadiProcess wadi = start(database.url());
      awaitProgress();
      wadi.close();
    }
  }

  private WadiProcess start(String url) throws IOException {
    Files.write(
        project.resolve("application.properties"),
        List.of("telemetry.source=" + hub.connectionString(), "warehouse.url=" + url),
        StandardOpenOption.APPEND);
    return plant.start();
  }

  /** Returns at a random moment after the next commit. */
  private void awaitProgress() throws InterruptedException {
    long before = stored();
    plant.eventually(() -> stored() > before);
    Thread.sleep(random.nextInt(250));
  }

  private void awaitStandbys(WadiProcess wadi, int times) {
    plant.eventually(() -> standbys(wadi) >= times);
  }

  private static int standbys(WadiProcess wadi) {
    return (int) wadi.log().lines().filter(line -> line.contains("standing by")).count();
  }

  private long stored() {
    return database.number("select count(*) from readings");
  }

  private void editRoute(String from, String to) throws IOException {
    Path route = project.resolve("routes/telemetry.camel.yaml");
    Files.writeString(route, Files.readString(route).replace(from, to));
  }
}

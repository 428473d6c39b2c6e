package io.wadi.cli;

import io.wadi.testing.KafkaBroker;
import io.wadi.testing.Postgres;
import io.wadi.testing.Readings;
import io.wadi.testing.Sql;
import io.wadi.testing.TestHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three processes share a windowed job while events keep coming, and join, freeze, die and leave.
 * It prints how long each takeover took; {@code -Dwadi.lease=10s} gives those figures for the
 * default lease.
 */
class ScaleOutTest {
  private static final int PARTITIONS = 6;
  private static final String HAS_PARTITIONS = "this instance has partitions ";
  private static final String ROUTE =
      """
      - route:
          id: shared
          from:
            uri: wadi-source:telemetry
            parameters: {address: "{{source}}", writers: "{{writers}}"}
            steps:
              - to: wadi-query:routes/totals.asaql
              - to: {uri: "wadi-table:readings", parameters: {output: readings}}
              - to: {uri: "wadi-table:totals", parameters: {output: totals}}
              - to: {uri: "wadi-commit:db", parameters: {url: "{{db}}", lease: "{{lease}}"}}
      """;

  private final Sql database = new Sql(Postgres.shared().newDatabase());
  @TempDir private Path project;
  @AutoClose private Plant plant;

  @Test
  void onKafka() throws Exception {
    KafkaBroker broker = KafkaBroker.shared();
    String topic = broker.newTopic(PARTITIONS);
    share(broker.address(topic), (partition, event) -> broker.send(topic, partition, event));
  }

  @Test
  void onAHub() throws Exception {
    try (TestHub hub = new TestHub("telemetry", PARTITIONS)) {
      share(hub.connectionString(), hub::append);
    }
  }

  @Test
  void aQueryAcrossPartitionsGoesToAStandby() throws Exception {
    try (TestHub hub = new TestHub("telemetry", PARTITIONS)) {
      prepare(hub.connectionString(), Readings.QUERY, "one", hub::append);
      WadiProcess first = plant.start();
      awaitEveryPartition();
      WadiProcess second = plant.start();
      plant.eventually(() -> second.log().contains("standing by"));

      first.close();
      timeTakeover("a kill, by a standby");

      plant.assertEveryEventIsStoredOnce();
    }
  }

  private void share(String address, BiConsumer<Integer, String> source) throws Exception {
    prepare(
        address,
        Readings.QUERY.replace("GROUP BY", "GROUP BY PartitionId,"),
        "per-partition",
        source);
    WadiProcess first = plant.start();
    WadiProcess second = plant.start();
    awaitEvenShares(first, second);
    WadiProcess third = plant.start();
    awaitEvenShares(first, second, third);

    first.signal("STOP");
    timeTakeover("a freeze");
    awaitEvenShares(second, third);
    first.signal("CONT");
    awaitEvenShares(first, second, third);

    second.close();
    timeTakeover("a kill");
    awaitEvenShares(first, third);

    third.signal("TERM");
    third.awaitExit();
    timeTakeover("a stop");
    awaitEvenShares(first);

    plant.assertEveryEventIsStoredOnce();
  }

  private void prepare(
      String address, String query, String writers, BiConsumer<Integer, String> source)
      throws IOException {
    plant = new Plant(project, database, PARTITIONS, source);
    plant.sendEvery(Duration.ofMillis(5));
    Path routes = Files.createDirectory(project.resolve("routes"));
    Files.writeString(routes.resolve("shared.camel.yaml"), ROUTE);
    Files.writeString(routes.resolve("totals.asaql"), query);
    Files.write(
        project.resolve("application.properties"),
        List.of(
            "source=" + address,
            "writers=" + writers,
            "db=" + database.url(),
            "lease=" + System.getProperty("wadi.lease", "4s")));
  }

  /** Until each has as many partitions as the others, none has another's, and all are written. */
  private void awaitEvenShares(WadiProcess... instances) {
    plant.eventually(
        () -> {
          List<List<String>> shares = List.of(instances).stream().map(this::shareOf).toList();
          return shares.stream().allMatch(share -> share.size() == PARTITIONS / instances.length)
              && shares.stream().flatMap(List::stream).distinct().count() == PARTITIONS;
        });
    awaitEveryPartition();
  }

  private List<String> shareOf(WadiProcess instance) {
    return instance
        .log()
        .lines()
        .filter(line -> line.contains(HAS_PARTITIONS))
        .reduce((earlier, later) -> later)
        .map(line -> List.of(line.split(HAS_PARTITIONS, 2)[1].split(", ")))
        .orElse(List.of());
  }

  private void timeTakeover(String cause) {
    long start = System.nanoTime();
    awaitEveryPartition();
    System.out.printf(
        "All partitions flow %.1f s after %s%n", (System.nanoTime() - start) / 1e9, cause);
  }

  /** Until every partition has committed an event that is yet to be sent. */
  private void awaitEveryPartition() {
    String flowing =
        "select count(distinct seq %% %d) from readings where seq > %d"
            .formatted(Readings.DEVICES, plant.sent());
    plant.eventually(() -> database.number(flowing) == Readings.DEVICES);
  }
}

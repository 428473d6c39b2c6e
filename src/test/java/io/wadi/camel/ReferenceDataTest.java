package io.wadi.camel;

import static io.wadi.camel.TestRoute.COMMIT;
import static io.wadi.camel.TestRoute.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import io.wadi.job.JobStatus.State;
import io.wadi.testing.Azurite;
import io.wadi.testing.TestHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceDataTest {
  private final TestHub hub = new TestHub("telemetry", 1);
  @TempDir Path folder;
  private TestRoute route;

  @BeforeEach
  void writeQuery() throws IOException {
    route = new TestRoute(folder);
    route.write(
        "query.asaql",
        "SELECT t.seq, d.site FROM telemetry t TIMESTAMP BY ts LEFT JOIN devices d ON t.id = d.id");
  }

  @AfterEach
  void stop() {
    route.close();
    hub.close();
  }

  @Test
  void aFileIsReadAgainWhenItChanges() throws Exception {
    route.write("devices.csv", "id,site\na,north\n");
    start("reference.devices.path: devices.csv");
    assertThat(siteAt("10:00")).isEqualTo("north");
    route.write("devices.csv", "id,site\na,far south\n");
    assertThat(siteAt("10:01")).isEqualTo("far south");
  }

  @Test
  void aDeletedVersionGivesWayToTheOneBefore() throws Exception {
    route.write("2026-03-05.csv", "id,site\na,old\n");
    route.write("2026-03-06.csv", "id,site\na,mistake\n");
    start("reference.devices.path: '{date}.csv', reference.devices.dateFormat: yyyy-MM-dd");
    assertThat(siteAt("10:00")).isEqualTo("mistake");
    Files.delete(folder.resolve("2026-03-06.csv"));
    assertThat(siteAt("10:01")).isEqualTo("old");
    route.write("2026-03-05.csv", "id,site\na,corrected\n");
    assertThat(siteAt("10:02")).isEqualTo("corrected");
    route.write("2026-03-08.csv", "id,site\na,future\n");
    Files.delete(folder.resolve("2026-03-05.csv"));
    assertThat(siteAt("10:03")).isEqualTo("null");
    route.write("2026-03-06.csv", "id,site\na,back\n");
    assertThat(siteAt("10:04")).isEqualTo("back");
  }

  @Test
  void aBrokenFileHoldsTheJobUntilItIsMended() throws Exception {
    route.write("devices.json", "{\"id\":\"b\"}\n{\"id\":\"a\",\"si\n");
    start("reference.devices.path: devices.json");
    hub.append(0, event("10:00"));
    assertThat(route.awaitState(State.FAULT).describe()).contains("devices.json line 2");
    route.write("devices.json", "{\"id\":\"a\",\"site\":\"north\"}\n");
    siteAt("10:01");
    assertThat(route.database.rows("select site from joined")).containsExactly("north", "north");
  }

  @Test
  void aQueryRunsOnTheJobsDatabase() throws Exception {
    route.database.execute(
        "create table devices (id varchar(9), site varchar(9), since timestamp)",
        "insert into devices values ('a', 'north', '2020-01-01'), ('a', 'moon', '2999-01-01')");
    route.write(
        "devices.sql",
        "-- Where's each device?\nSELECT id, site FROM devices WHERE since <= @snapshotTime AND site <> '#1'");
    start("reference.devices.query: devices.sql");
    assertThat(siteAt("10:00")).isEqualTo("north");
    route.database.execute("update devices set site = 'south'");
    assertThat(siteAt("10:01")).isEqualTo("south");
    route.database.execute("drop table devices");
    hub.append(0, event("10:02"));
    assertThat(route.awaitState(State.FAULT).describe()).containsIgnoringCase("devices");
  }

  @Test
  void datedBlobsTakeEffectByEventTime() throws Exception {
    try (Azurite azurite = new Azurite()) {
      BlobContainerClient container =
          new BlobServiceClientBuilder()
              .connectionString(azurite.connectionString())
              .buildClient()
              .createBlobContainer("data");
      BiConsumer<String, String> upload =
          (name, site) ->
              container
                  .getBlobClient(name)
                  .upload(BinaryData.fromString("{\"id\":\"a\",\"site\":\"" + site + "\"}"));
      upload.accept("ref/2026/03/06/23-00/devices.json", "old");
      upload.accept("ref/2026/03/07/10-30/devices.json", "new");
      upload.accept("ref/2026/03/07/10-00/other.json", "wrong");
      start(
          "reference.devices.path: 'ref/{date}/{time}/devices.json', reference.devices.timeFormat: HH-mm, reference.devices.address: '"
              + azurite.connectionString()
              + ";Container=data'");
      assertThat(siteAt("10:29")).isEqualTo("old");
      assertThat(siteAt("10:30")).isEqualTo("new");
      upload.accept("ref/2026/03/07/11-00/devices.json", "newest");
      assertThat(siteAt("10:59")).isEqualTo("new");
      assertThat(siteAt("11:00")).isEqualTo("newest");
    }
  }

  private void start(String options) throws Exception {
    route.start(
        route(
            "{uri: 'wadi-source:telemetry', parameters: {address: '"
                + hub.connectionString()
                + "'}, steps: [%s]}",
            "{to: {uri: 'wadi-query:query.asaql', parameters: {reference.devices.refresh: 0s, "
                + options
                + "}}}",
            "{to: 'wadi-table:joined'}",
            COMMIT));
  }

  private static String event(String time) {
    return "{\"id\":\"a\",\"seq\":\"%s\",\"ts\":\"2026-03-07T%s:00Z\"}".formatted(time, time);
  }

  private String siteAt(String time) {
    hub.append(0, event(time));
    return await()
        .atMost(Duration.ofSeconds(60))
        .failFast(
            () ->
                assertThat(route.status().condition().describe())
                    .doesNotContain("REFERENCE", "DATABASE"))
        .ignoreExceptions()
        .until(
            () -> route.database.rows("select site from joined where seq = '" + time + "'"),
            rows -> !rows.isEmpty())
        .get(0);
  }
}

package io.wadi.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.event.Json;
import io.wadi.sql.Database;
import io.wadi.sql.DatabaseSettings;
import io.wadi.sql.Server;
import java.util.TimeZone;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The machine's time zone has no say in reference data. */
class SqlReferenceTest {
  private final TimeZone usual = TimeZone.getDefault();

  @BeforeEach
  void moveToBerlin() {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
  }

  @AfterEach
  void moveBack() {
    TimeZone.setDefault(usual);
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL"})
  void timesComeAsTheyAreStored(Server server) throws Exception {
    String query =
        """
        SELECT TIMESTAMP WITH TIME ZONE '2026-03-07 12:00:00+02:00' AS "zoned",
          TIMESTAMP '2026-03-29 02:30:00.25' AS "skipped", CAST(NULL AS timestamp) AS "none",
          DATE '1500-03-01' AS "day", TIME '02:30:00.125' AS "clock"
        """;
    assertThat(row(server, query))
        .isEqualTo(
            """
            {"zoned":"2026-03-07T10:00:00.0000000Z","skipped":"2026-03-29T02:30:00.2500000Z",\
            "none":null,"day":"1500-03-01","clock":"02:30:00.125"}""");
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL"})
  void theSnapshotTimeIsNowBesideATimeWithAZone(Server server) throws Exception {
    String query =
        """
        SELECT CURRENT_TIMESTAMP - INTERVAL '10' MINUTE < @snapshotTime AS "recent"
        """;
    assertThat(row(server, query)).isEqualTo("{\"recent\":true}");
  }

  private static String row(Server server, String query) throws Exception {
    Database database = new Database(DatabaseSettings.of(server.emptyDatabase()));
    try (CamelContext context = new DefaultCamelContext();
        SqlReference reference = new SqlReference(context, database, query)) {
      context.start();
      return Json.write(reference.load().get(0).rows().get().get(0));
    }
  }
}

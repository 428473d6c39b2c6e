package io.wadi.lake.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Egypt's Arabic has digits of its own, and New York's clocks skip one hour and repeat another. */
class MachineSettingsTest {
  private final Locale locale = Locale.getDefault();
  private final TimeZone zone = TimeZone.getDefault();

  @AfterEach
  void restore() {
    Locale.setDefault(locale);
    TimeZone.setDefault(zone);
  }

  @Test
  void theLakeIsCuratedQueriedAndServedAlikeInAnyLanguageAndZone(@TempDir Path root)
      throws Exception {
    Locale.setDefault(Locale.forLanguageTag("ar-EG"));
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    Path raw = Files.createDirectory(root.resolve("raw"));
    Files.writeString(raw.resolve("a.json"), "{\"n\":1,\"t\":\"2026-03-08T07:30:00Z\"}\n");
    ServedLake.wadi("lake", "curate", "--root", root, "--dataset", "d");
    Files.writeString(raw.resolve("b.json"), "{\"n\":1.5,\"t\":\"2026-11-01T06:30:00Z\"}\n");
    ServedLake.wadi("lake", "curate", "--root", root, "--dataset", "d");

    assertThat(root.resolve("datasets/d/date=2026-03-08")).isDirectory();
    assertThat(ServedLake.wadi("lake", "query", "--root", root, "SELECT t FROM d"))
        .contains("2026-03-08 07:30:00+00:00", "2026-11-01 06:30:00+00:00");
    try (ServedLake lake = new ServedLake(root, ServedLake.settings(4, Duration.ofMinutes(1)))) {
      assertThat(
              lake.psql("select n, t, t::timestamp - interval '5 hours', date from d order by t"))
          .isEqualTo(
              """
              1|2026-03-08 07:30:00+00|2026-03-08 02:30:00|2026-03-08
              1.5|2026-11-01 06:30:00+00|2026-11-01 01:30:00|2026-11-01
              """);
    }
  }
}

package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoggingTest {
  private final LoggerContext loggers = new LoggerContext();
  private final List<String> written = new ArrayList<>();

  @Test
  void anEventIsOneLineOfJsonWithoutSecrets() throws IOException {
    setUp(true, Map.of());
    loggers
        .getLogger("driver")
        .error("no \"login\"\nwith {}", "password=s3cret", new IOException("AccountKey=s3cret;"));
    assertThat(written).singleElement().asString().hasLineCount(1).doesNotContain("s3cret");
    JsonNode event = new JsonMapper().readTree(written.get(0));
    assertThat(event.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("timestamp", "level", "threadName", "loggerName", "message");
    assertThat(event.get("message").asText())
        .startsWith("no \"login\"\nwith password=***")
        .contains("java.io.IOException");
  }

  @Test
  void aStackTraceIsShownOnlyWhenAskedFor() {
    setUp(false, Map.of());
    String failed = "Failed delivery\n\nMessage History\n---\nStacktrace";
    Exception failure = new IllegalStateException("bad grammar", new IOException("no such table"));

    loggers.getLogger("camel").error(failed, failure);
    loggers.getLogger("io.wadi").setLevel(Level.DEBUG);
    loggers.getLogger("camel").error(failed, failure);

    assertThat(written.get(0))
        .endsWith("ERROR Failed delivery; caused by java.io.IOException: no such table\n");
    assertThat(written.get(1)).contains("Message History", "\tat io.wadi.cli.LoggingTest");
  }

  @Test
  void aFloodOfOneErrorHidesNoOther() {
    setUp(false, Map.of());
    IntStream.range(0, 1000).forEach(i -> loggers.getLogger("driver").error("row {} failed", i));
    loggers.getLogger("driver").error("the disk is full");
    assertThat(written).hasSize(11);
    assertThat(written.get(9)).contains("row 9 failed (more like this are left out");
    assertThat(written.get(10)).contains("ERROR the disk is full");
  }

  @Test
  void whatWasLeftOutIsCountedAMinuteLater() {
    Repeats repeats = new Repeats();
    IntStream.range(0, 25).forEach(i -> repeats.admit("failed", Instant.EPOCH));
    assertThat(repeats.admit("failed", Instant.ofEpochSecond(59))).isEmpty();
    assertThat(repeats.admit("failed", Instant.ofEpochSecond(60)))
        .contains(" (16 like this were left out)");
  }

  @Test
  void levelsCanBeSetAndLibrariesStayQuiet() {
    setUp(false, Map.of("WADI_LOG_LEVEL", "info, io.wadi=debug,com.azure=loud"));
    assertThat(loggers.getLogger("io.wadi.job").isDebugEnabled()).isTrue();
    assertThat(loggers.getLogger("other").isInfoEnabled()).isTrue();
    assertThat(List.of("org.quartz.core", "org.apache.kafka.clients", "com.azure.core"))
        .noneMatch(name -> loggers.getLogger(name).isInfoEnabled());
    assertThat(written).singleElement().asString().contains("BAD_OPTION: 'com.azure=loud'");
  }

  private void setUp(boolean asJson, Map<String, String> environment) {
    loggers.setMDCAdapter(new LogbackMDCAdapter());
    Logging.setUp(
        loggers,
        environment,
        new LogWriter(
            line -> written.add(new String(line, StandardCharsets.UTF_8)),
            asJson,
            Clock.systemUTC()));
  }
}

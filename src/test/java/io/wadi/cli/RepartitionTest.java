package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.wadi.testing.Postgres;
import io.wadi.testing.Readings;
import io.wadi.testing.Sql;
import io.wadi.testing.TestHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds {@code examples/repartition.camel.yaml} to the guarantee that it states. */
class RepartitionTest {
  /** Each device has 60 of them in the first minute, and 10 in the second. */
  private static final int EVENTS = 490;

  private static final int FIRST = 181;
  private static final int HOUR_LATER = 36_000;

  private final Sql database = new Sql(Postgres.shared().newDatabase());
  @TempDir private Path project;
  private WadiProcess wadi;

  @Test
  void repeatsCountOnceAndWhatComesTooLateIsADeadLetter() throws IOException {
    try (TestHub source = new TestHub("telemetry", 2);
        TestHub second = new TestHub("by-device", 2)) {
      wadi = start(source, second);
      try {
        soon(() -> assertThat(source.readers()).isEqualTo(2));
        refuseTwoCommitsOfTheSender();
        // Every device is on both partitions.
        IntStream.range(FIRST, FIRST + EVENTS)
            .forEach(seq -> source.append(seq % 2, Readings.event(seq)));
        soon(() -> assertThat(committedBySender()).isEqualTo(EVENTS));
        String sent = second.bodies(0) + "" + second.bodies(1);
        assertThat(Pattern.compile("origin").matcher(sent).results().count()).isGreaterThan(EVENTS);

        IntStream.range(HOUR_LATER, HOUR_LATER + Readings.DEVICES)
            .forEach(seq -> source.append(0, Readings.event(seq)));
        soon(() -> assertThat(results()).hasSize(2 * Readings.DEVICES));
        assertThat(database.number("select count(*) from wadi_dead_letters")).isZero();
        source.append(0, Readings.event(1));
        soon(() -> assertThat(database.rows("select stage from wadi_dead_letters")).hasSize(1));

        assertThat(results())
            .isEqualTo(
                IntStream.range(0, 2 * Readings.DEVICES)
                    .mapToObj(row -> "d" + row / 2 + "|" + (row % 2 == 0 ? 60 : 10))
                    .toList());
      } finally {
        wadi.close();
      }
    }
  }

  private WadiProcess start(TestHub source, TestHub second) throws IOException {
    Path routes = Files.createDirectory(project.resolve("routes"));
    Files.copy(Path.of(Project.RETRIES), project.resolve(Project.RETRIES));
    Files.copy(Path.of("examples/repartition.camel.yaml"), routes.resolve("example.camel.yaml"));
    for (String query : List.of("repartition-send.asaql", "repartition-total.asaql")) {
      Files.copy(Path.of("examples", query), routes.resolve(query));
    }
    Files.write(
        project.resolve("application.properties"),
        List.of(
            "telemetry.source=" + source.connectionString(),
            "telemetry.consumerGroup=$Default",
            "repartition.hub=" + second.connectionString(),
            "warehouse.url=" + database.url(),
            "warehouse.user=",
            "warehouse.password=",
            "warehouse.authentication=password"));
    return new WadiProcess(project, "run", project, "--port", Postgres.freePort());
  }

  /** Its events have been sent by then, so it sends them again, as after a crash. */
  private void refuseTwoCommitsOfTheSender() {
    database.execute(
        "create sequence commits",
        """
        create function refuse() returns trigger language plpgsql as
        'begin if nextval(''commits'') <= 2 then raise insufficient_privilege; end if; return new; end'""",
        """
        create trigger refuse before insert or update on wadi_checkpoints for each row
        when (new.job = 'repartition-send' and new.total_read > 0) execute function refuse()""");
  }

  private long committedBySender() {
    return database.number(
        "select sum(total_read) from wadi_checkpoints where job = 'repartition-send'");
  }

  private List<String> results() {
    return database.rows("select deviceId, readings from DeviceMinutes order by 1, windowEnd");
  }

  private void soon(ThrowingRunnable assertion) {
    try {
      await().atMost(Duration.ofSeconds(120)).ignoreExceptions().untilAsserted(assertion);
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(wadi.log(), e);
    }
  }
}

package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.wadi.testing.Postgres;
import io.wadi.testing.Readings;
import io.wadi.testing.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Devices that keep sending {@link Readings}, processes that run a project on them, and the tables
 * of {@link Readings#QUERY}. No table has a key that could hide a repeat.
 */
final class Plant implements AutoCloseable {
  private static final int END_MARK = 90_000_001;

  private final ScheduledExecutorService devices = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger sent = new AtomicInteger();
  private final List<WadiProcess> processes = new ArrayList<>();
  private final Path project;
  private final Sql database;
  private final int partitions;
  private final BiConsumer<Integer, String> source;

  /** The source takes a partition's number and an event. */
  Plant(Path project, Sql database, int partitions, BiConsumer<Integer, String> source) {
    this.project = project;
    this.database = database;
    this.partitions = partitions;
    this.source = source;
    database.execute(
        "create table readings (deviceId text, seq bigint)",
        "create table totals (deviceId text, ends bigint, n bigint, total bigint)",
        // A slow database, so that most faults strike inside a transaction.
        "create function dawdle() returns trigger language plpgsql as 'begin perform pg_sleep(0.1); return null; end'",
        "create trigger dawdle after insert on readings execute function dawdle()");
  }

  void sendEvery(Duration pause) {
    devices.scheduleAtFixedRate(
        () -> {
          int seq = sent.incrementAndGet();
          source.accept(seq % Readings.DEVICES % partitions, Readings.event(seq));
        },
        0,
        pause.toNanos(),
        TimeUnit.NANOSECONDS);
  }

  int sent() {
    return sent.get();
  }

  WadiProcess start() throws IOException {
    WadiProcess process = new WadiProcess(project, "run", project, "--port", Postgres.freePort());
    processes.add(process);
    return process;
  }

  /** A failure shows every process's log, and where it is stuck. */
  void eventually(Callable<Boolean> condition) {
    try {
      await().atMost(Duration.ofSeconds(120)).pollInterval(Duration.ofMillis(100)).until(condition);
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(
          processes.stream()
              .map(wadi -> wadi.log() + wadi.whereabouts())
              .collect(Collectors.joining("---\n")),
          e);
    }
  }

  /** Stops the devices, and the processes once they have caught up. */
  void assertEveryEventIsStoredOnce() throws InterruptedException {
    devices.shutdown();
    assertThat(devices.awaitTermination(60, TimeUnit.SECONDS)).isTrue();
    // A far later event on each partition closes the last windows.
    for (int partition = 0; partition < partitions; partition++) {
      source.accept(partition, Readings.event(END_MARK));
    }
    eventually(
        () ->
            database.number("select count(*) from readings where seq = " + END_MARK) >= partitions);
    close();
    database.execute(
        "delete from readings where seq = " + END_MARK,
        "delete from totals where total >= " + END_MARK);
    Readings.assertStoredOnce(database, sent.get());
    assertThat(database.number("select count(*) from wadi_dead_letters")).isZero();
  }

  @Override
  public void close() {
    devices.shutdownNow();
    processes.forEach(WadiProcess::close);
  }
}

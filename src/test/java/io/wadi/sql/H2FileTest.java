package io.wadi.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.event.Position;
import io.wadi.testing.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2FileTest {
  private static final int ROWS = 200;

  @TempDir Path folder;

  /** Commits until it is killed, and prints each position once it is committed. */
  public static void main(String[] arguments) {
    Database database = new Database(DatabaseSettings.of(arguments[0]));
    // A busy heartbeat commits beside the writer, which is what tears a save.
    Claim claim =
        database.claim(new ClaimRequest("job", "", "", Duration.ofMillis(20))).orElseThrow();
    long next =
        claim.positions().getOrDefault(DatabaseFixture.PARTITION, new Position(0, "")).next();
    while (true) {
      long number = ++next;
      TableRows rows =
          DatabaseFixture.rows(
              DatabaseFixture.READINGS,
              DatabaseFixture.json(ROWS, id -> "{'id':" + (number * ROWS + id) + "}"));
      claim.commit(DatabaseFixture.commit(number, rows));
      System.out.println(number);
    }
  }

  @Test
  void backgroundSavesAreOffWithoutTheFileRememberingIt() {
    Sql sql = new Sql("jdbc:h2:" + folder.resolve("wadi"));
    try (Database database = new Database(DatabaseSettings.of(sql.url()))) {
      database.claim(new ClaimRequest("job", "", "", Duration.ofSeconds(10))).orElseThrow().close();
      assertThat(
              sql.rows(
                  "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS"
                      + " WHERE SETTING_NAME = 'WRITE_DELAY'"))
          .containsOnly(String.valueOf(Integer.MAX_VALUE));
    }
    assertThat(sql.rows("SCRIPT NODATA")).isNotEmpty().noneMatch(it -> it.contains("WRITE_DELAY"));
  }

  @Test
  void itsFolderMayBeMadeByAnotherJobMeanwhile() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (int round = 0; round < 40; round++) {
        CyclicBarrier together = new CyclicBarrier(2);
        List<Callable<Optional<String>>> jobs = new ArrayList<>();
        for (String name : List.of("one", "other")) {
          String url = "jdbc:h2:" + folder.resolve(round + "/" + name);
          jobs.add(
              () -> {
                try (Database database = new Database(DatabaseSettings.of(url))) {
                  together.await();
                  return database.definition("job");
                }
              });
        }
        for (Future<Optional<String>> job : threads.invokeAll(jobs)) {
          assertThat(job.get()).isEmpty();
        }
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void killedProcessLeavesEveryCommitWholeAndOthersMayLookMeanwhile()
      throws IOException, InterruptedException {
    String url = "jdbc:h2:" + folder.resolve("wadi") + ";AUTO_SERVER=TRUE";
    Sql sql = new Sql(url);
    long reported = 0;
    for (int round = 0; round < 2; round++) {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      String classes = System.getProperty("java.class.path");
      Process writer =
          new ProcessBuilder(java, "-cp", classes, getClass().getName(), url)
              .redirectError(folder.resolve("errors").toFile())
              .start();
      try {
        BufferedReader positions = writer.inputReader();
        for (int line = 0; line < 20 + 7 * round; line++) {
          String position = positions.readLine();
          assertThat(position).as(Files.readString(folder.resolve("errors"))).isNotNull();
          reported = Long.parseLong(position);
        }
        if (round == 0) {
          assertThat(folder.resolve("wadi.lock.db"))
              .content()
              .containsPattern("server=(localhost|127.0.0.1)");
          assertThat(sql.number("SELECT COUNT(*) FROM Readings")).isPositive();
        }
      } finally {
        writer.destroyForcibly().waitFor();
      }
    }

    List<String> totals =
        sql.rows(
            "SELECT COUNT(*) FROM Readings UNION SELECT COUNT(DISTINCT id) FROM Readings"
                + " UNION SELECT next_position * "
                + ROWS
                + " FROM wadi_positions");
    assertThat(totals).hasSize(1);
    assertThat(Long.parseLong(totals.get(0))).isGreaterThanOrEqualTo(reported * ROWS);
  }
}

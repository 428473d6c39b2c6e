package io.wadi.lake.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WhileCuratingTest {
  private static final int RUNS = 8;
  private static final int ROWS = 600;
  private static final String GROUPED =
      "select device, count(*), count(distinct seq) from telemetry group by 1 order by 1";

  @TempDir private Path root;

  @Test
  void psqlAndPgjdbcListTablesAndSeeOnlyWholeRuns() throws Exception {
    curate(0, "");
    Semaphore turns = new Semaphore(0);
    FutureTask<Void> curating =
        new FutureTask<>(
            () -> {
              for (int run = 1; run < RUNS; run++) {
                turns.acquire();
                curate(run, "");
              }
              return null;
            });
    try (ServedLake lake = serve();
        Connection connection = lake.connect("")) {
      new Thread(curating).start();
      Set<Integer> seen = new HashSet<>();
      for (boolean last = false; !last; ) {
        last = curating.isDone();
        // Each new state that is seen starts one more run, so that reading and writing overlap.
        if (seen.add(wholeRuns(new Sql(lake.url("")).rows(GROUPED)))) {
          turns.release();
        }
        List<String> printed = lake.psql("\\dt", GROUPED).lines().toList();
        assertThat(printed).first().isEqualTo("public|telemetry|table|wadi");
        wholeRuns(printed.subList(1, printed.size()));
        ResultSet tables =
            connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"});
        assertThat(tables.next() ? tables.getString("TABLE_NAME") : "").isEqualTo("telemetry");
      }
      curating.get();
      assertThat(seen).hasSize(RUNS).contains(1, RUNS);
    }
  }

  @Test
  void aPreparedStatementFollowsANewColumn() throws Exception {
    curate(0, "");
    try (ServedLake lake = serve();
        Connection connection = lake.connect("&prepareThreshold=1");
        PreparedStatement query =
            connection.prepareStatement("select * from telemetry where seq = ?")) {
      query.setInt(1, ROWS);
      assertThat(query.executeQuery().next()).isFalse();
      assertThat(query.executeQuery().next()).isFalse();

      curate(1, ",\"rpm\":1450");

      ResultSet row = query.executeQuery();
      assertThat(row.next() ? row.getInt("rpm") : 0).isEqualTo(1450);
    }
  }

  private static int wholeRuns(List<String> groups) {
    int each = Integer.parseInt(groups.get(0).replaceAll(".*\\|", ""));
    assertThat(groups).containsExactly("d0|" + each + "|" + each, "d1|" + each + "|" + each);
    assertThat(2 * each % ROWS).isZero();
    return 2 * each / ROWS;
  }

  private ServedLake serve() throws Exception {
    return new ServedLake(root, ServedLake.settings(16, Duration.ofMinutes(1)));
  }

  /** Each run adds a file to each of three days. */
  private void curate(int run, String more) throws IOException {
    String line =
        "{\"EnqueuedTimeUtc\":\"2026-03-0%sT10:00:00.0000000Z\",\"Properties\":{},\"SystemProperties\":{},\"Body\":{\"device\":\"d%s\",\"seq\":%s%s}}\n";
    Files.writeString(
        Files.createDirectories(root.resolve("raw")).resolve(run + ".json"),
        IntStream.range(run * ROWS, (run + 1) * ROWS)
            .mapToObj(seq -> line.formatted(1 + seq % 3, seq % 2, seq, more))
            .collect(Collectors.joining()));
    ServedLake.wadi("lake", "curate", "--root", root, "--dataset", "telemetry");
  }
}

package io.wadi.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.testing.Postgres;
import io.wadi.testing.Readings;
import io.wadi.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenamedFilesTest {
  private final Sql database = new Sql(Postgres.shared().newDatabase());
  @TempDir private Path folder;

  @Test
  void inAFolderARenamedFileIsReadOnAndACopyIsReadAgain() throws IOException {
    Files.writeString(folder.resolve("a"), Readings.lines(1, 100));
    ingest(folder);
    Files.move(folder.resolve("a"), folder.resolve("b"));
    Files.writeString(folder.resolve("b"), Readings.lines(101, 110), APPEND);
    Files.writeString(folder.resolve("a"), Readings.lines(111, 115));
    assertThat(ingest(folder)).contains(" 15 read");
    Files.move(folder.resolve("a"), folder.resolve("c"));
    assertThat(ingest(folder)).contains(" 0 read");
    Files.copy(folder.resolve("c"), folder.resolve("d"));
    assertThat(ingest(folder)).contains(" 5 read");
    assertThat(database.rows("select count(*), count(distinct seq) from t"))
        .containsExactly("120|115");
  }

  @Test
  void aJobNamedAfterItsFileOutlastsTheName() throws IOException {
    Path query =
        Files.writeString(
            folder.resolve("q.asaql"),
            "SELECT COUNT(*) AS n FROM hub TIMESTAMP BY ts GROUP BY TumblingWindow(second, 10)");
    Path first = Files.writeString(folder.resolve("a"), Readings.lines(1, 200));
    ingest(first, "--query", query);
    Path moved = Files.move(first, folder.resolve("b"));
    assertThat(ingest(moved, "--query", query)).contains(" 0 read");
    Files.writeString(moved, Readings.lines(201, 250), APPEND);
    ingest(moved, "--query", query);
    assertThat(database.rows("select n from t order by n")).containsExactly("50", "100", "100");
  }

  @Test
  void twoFilesWithEqualContentBothCount() throws IOException {
    ingest(Files.writeString(folder.resolve("a"), Readings.lines(1, 10)));
    ingest(Files.copy(folder.resolve("a"), folder.resolve("b")));
    assertThat(database.number("select count(*) from t")).isEqualTo(20);
  }

  private String ingest(Path from, Object... more) {
    Stream<Object> usual =
        Stream.of("ingest", "--from", from, "--to", database.url(), "--table", "t");
    Run run = Run.of(Stream.concat(usual, Stream.of(more)).toArray());
    assertThat(run.exitCode()).as(run.err()).isZero();
    return run.err();
  }
}

package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakeQueryCommandTest {
  private static final String QUERY =
      "SELECT name, n / 2 AS half FROM OPENROWSET(BULK 'in/*.csv', FORMAT = 'CSV', HEADER_ROW = TRUE) r WHERE r.filepath(1) = 1 ORDER BY n";

  @TempDir private Path root;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.createDirectory(root.resolve("in"));
    Files.writeString(root.resolve("in/1.csv"), "name,n\n\"a,\u001B\",7\n,200\n");
    Files.writeString(root.resolve("in/2.csv"), "name,n\nb,1\n");
  }

  @Test
  void rowsAreATableAndTheReportGoesToStandardError() {
    assertThat(Run.of("lake", "query", "--root", root, QUERY))
        .isEqualTo(
            new Run(
                0,
                "name      half\n--------  ----\na,\\u001b     3\nNULL       100\n",
                "2 rows; read 1 of 2 files, 20 bytes of 31 bytes\n"));
  }

  @Test
  void aScriptsViewIsThereForTheNextCommandInEitherDialect() throws IOException {
    Path script =
        Files.writeString(
            root.resolve("views.sql"), "\uFEFFCREATE VIEW v AS\r\n" + QUERY + "\r\nGO\r\n");
    assertThat(Run.of("lake", "query", "--root", root, "--file", script))
        .isEqualTo(new Run(0, "", "Created the view v\n"));
    assertThat(
            Run.of(
                    "lake",
                    "query",
                    "--root",
                    root,
                    "--csv",
                    "--dialect",
                    "duckdb",
                    "SELECT *, '' AS e, 1e7 AS f, [half] AS l FROM v ORDER BY half")
                .out())
        .isEqualTo("name,half,e,f,l\n\"a,\u001B\",3,\"\",10000000,[3]\n,100,\"\",10000000,[100]\n");
  }

  @Test
  void aMistakeAndAFailureHaveTheirExitCodes() {
    assertThat(Run.of("lake", "query", "--root", root, "SELECT nothing").exitCode()).isEqualTo(2);
    assertThat(Run.of("lake", "query", "--root", root).exitCode()).isEqualTo(2);
    assertThat(Run.of("lake", "query", "--root", root, "SELECT 1 / 0").exitCode()).isOne();
  }
}

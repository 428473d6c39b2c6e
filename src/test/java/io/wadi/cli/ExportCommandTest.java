package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.wadi.testing.Postgres;
import io.wadi.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportCommandTest {
  @TempDir private Path folder;
  private Sql sql;

  @BeforeEach
  void createTables() {
    sql = new Sql("jdbc:h2:" + folder.resolve("shop"));
    sql.execute(
        "CREATE TABLE Orders (id int PRIMARY KEY, item varchar)",
        "CREATE TABLE Heap (id int)",
        "INSERT INTO Orders VALUES (1, 'bolt')");
  }

  private Run run(String command, String more) {
    return Run.of(
        Stream.of(
                command.split(" "),
                new String[] {"--from", sql.url(), "--to", folder.resolve("out").toString()},
                more.split(" "))
            .flatMap(Stream::of)
            .toArray());
  }

  @Test
  void exportsAndVerifiesWithTheSameArguments() {
    assertThat(run("export", "--table Orders --setup"))
        .isEqualTo(
            new Run(
                0,
                "PUBLIC.ORDERS: the whole table, 1 row in 1 file (generation 1, version 1)\n",
                ""));
    sql.execute("UPDATE Orders SET item = 'nut'");

    Run stale = run("verify export", "--table Orders --setup");
    assertThat(stale.exitCode()).isEqualTo(1);
    assertThat(stale.out()).contains("key (1) has other values");
    assertThat(run("verify export", "--table Orders --allow-pending").exitCode()).isZero();

    assertThat(run("export", "--table Orders").out()).contains("1 change in 1 file");
    assertThat(run("verify export", "--table Orders").out()).contains("the files match");
    assertThat(folder.resolve("out/PUBLIC.ORDERS/000001/000000000002-changes-01-000001.csv"))
        .content()
        .isEqualTo("ID,ITEM,SYS_CHANGE_VERSION,SYS_CHANGE_OPERATION\r\n1,nut,2,U\r\n");
    assertThat(run("export", "--table Orders --full").out()).contains("generation 2");
  }

  @Test
  void takeOverExportsOnlyWhatCameAfterTheStoredVersion() throws IOException {
    run("export", "--table Orders --setup");
    Files.move(folder.resolve("out"), folder.resolve("old pipeline"));
    sql.execute("INSERT INTO Orders VALUES (2, 'nut')");

    assertThat(run("export", "--table Orders --take-over --dialect data-factory"))
        .isEqualTo(new Run(0, "PUBLIC.ORDERS: 1 change in 1 file (generation 0, version 2)\n", ""));

    assertThat(folder.resolve("out/PUBLIC.ORDERS/000000/000000000001-changes-01-000001.csv"))
        .content()
        .isEqualTo("ID,ITEM,SYS_CHANGE_VERSION,SYS_CHANGE_OPERATION\r\n2,\"nut\",2,\"I\"\r\n");
    assertThat(sql.number("SELECT sys_change_version FROM ChangeTrackingVersion")).isEqualTo(2);
    assertThat(run("verify export", "--table Orders").out())
        .contains("the files match", "since the take-over");
  }

  @Test
  void dryRunPrintsTheSetUpAndDoesNone() {
    assertThat(run("export", "--table Orders --setup --dry-run").out()).contains("CREATE TRIGGER");

    Run untracked = run("export", "--table Orders");
    assertThat(untracked.exitCode()).isEqualTo(2);
    assertThat(untracked.err()).startsWith("TRACKING_OFF");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void tableThatFailsIsNamedAfterTheOthersAreExported() {
    Run run = run("export", "--table Heap Orders --setup");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).contains("PUBLIC.ORDERS: the whole table");
    assertThat(run.err()).startsWith("NO_PRIMARY_KEY: PUBLIC.HEAP");
  }

  @Test
  void wrongOptionsAreRefused() {
    for (String wrong :
        List.of(
            "--part-size 5",
            "--part-size 0KB",
            "--dialect excel",
            "--retention 2",
            "--readers 0")) {
      Run run = run("export", "--table Orders " + wrong);
      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(run.err()).startsWith("BAD_OPTION");
    }
  }

  @Test
  void shippedRouteLeavesAServerAloneUntilItIsNamed() throws IOException {
    Path project = folder.resolve("project");
    Run.of("init", project);
    Path properties = project.resolve("application.properties");
    Sql server = new Sql(Postgres.shared().newDatabase());
    server.execute("CREATE TABLE Orders (id int PRIMARY KEY)");
    String moved = "\nexport.tables=Orders\nwarehouse.url=" + server.url() + "&password=a'b%2B\n";

    Files.writeString(properties, moved, StandardOpenOption.APPEND);
    assertThat(Run.of("check", project, "--connect").exitCode()).isZero();

    Files.writeString(properties, "export.url={{warehouse.url}}\n", StandardOpenOption.APPEND);
    assertThat(Run.of("check", project, "--connect").err()).contains("TRACKING_OFF");
  }

  @Test
  void shippedRouteExportsWhatTheStreamJobWrites() throws IOException {
    Path project = folder.resolve("project");
    Run.of("init", project);
    Files.writeString(
        project.resolve("application.properties"),
        "\nexport.schedule=* * * * * ?\n",
        StandardOpenOption.APPEND);
    Path exported = project.resolve("data/export");

    try (WadiProcess wadi = new WadiProcess(folder, "run", project, "--port", 0)) {
      await()
          .atMost(Duration.ofSeconds(120))
          .untilAsserted(
              () ->
                  assertThat(wadi.log())
                      .containsPattern("MINUTEAVERAGES: .*[1-9]\\d* (row|change)"));
    }

    String url = "jdbc:h2:" + project.resolve("data/wadi") + ";FILE_LOCK=FS";
    Run verified =
        Run.of(
            "verify",
            "export",
            "--from",
            url,
            "--table",
            "MinuteAverages",
            "--to",
            exported,
            "--allow-pending");
    assertThat(verified.out()).as(verified.err()).contains("the files match");
  }
}

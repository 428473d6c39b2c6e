package io.wadi.lake.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.wadi.lake.tsql.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewsTest {
  @TempDir private Path folder;
  private TestLake lake;

  @BeforeEach
  void open() {
    lake = new TestLake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void eachRowOfADatasetGetsItsPartitionEvenBesideAColumnNamedLikeDuckDbsOwn() {
    try (TestLake lake = new TestLake(folder)) {
      for (String column : List.of("n", "File_Index")) {
        lake.append(
            column,
            "SELECT 9 - i AS " + column + ", nullif(i % 3, 0) AS p FROM range(4) t(i)",
            "p");
        assertThat(lake.duck("FROM " + column + " ORDER BY 1"))
            .isEqualTo("6,NULL | 7,2 | 8,1 | 9,NULL");
      }
    }
  }

  @Test
  void aSetUpScriptRunsTwiceAndItsViewsOutliveTheProcess() {
    lake.write("iot/2026/1.json", "{\"Body\":{\"t\":21.5}}\n{\"Body\":\"eyJ0IjoyMS41fQ==\"}\n");
    String script =
        """
        IF DB_ID('telemetry') IS NULL CREATE DATABASE telemetry COLLATE Latin1_General_100_CI_AS_SC_UTF8;
        GO
        USE telemetry
        GO
        CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'not kept';
        CREATE DATABASE SCOPED CREDENTIAL workspace WITH IDENTITY = 'Managed Identity';
        IF NOT EXISTS (SELECT * FROM sys.external_data_sources WHERE name = 'hub')
          CREATE EXTERNAL DATA SOURCE hub WITH (LOCATION = 'https://acme.dfs.core.windows.net/lake/iot?sig=secret', CREDENTIAL = workspace)
        GO
        CREATE SCHEMA [Staging Area]
        GO
        DROP VIEW IF EXISTS [Staging Area].[Read/ings];
        GO
        CREATE VIEW [Staging Area].[Read/ings] AS
        SELECT [result].filepath(1) AS [Year], CAST(JSON_VALUE(doc, '$.Body.t') AS float) AS t
        FROM OPENROWSET(BULK '/*/*.json', DATA_SOURCE = 'hub', %s AS [result];
        GO
        """
            .formatted(TestLake.JSON_LINES);
    lake.tsql(script);
    lake.tsql(script);
    try (TestLake later = new TestLake(folder)) {
      assertThat(later.tsql("SELECT * FROM [staging area].[read/ings] ORDER BY t"))
          .isEqualTo("2026,NULL | 2026,21.5");
      assertThat(later.duck("SELECT max(\"Read/ings\".t) FROM \"Staging Area\".\"Read/ings\""))
          .isEqualTo("21.5");
      assertThat(later.lake.definitions.location("hub"))
          .contains("https://acme.dfs.core.windows.net/lake/iot");
    }
  }

  @Test
  void eachDialectReadsTheOthersViewsAndTheDatasets() {
    lake.append(
        "Readings", "SELECT 7 AS n, 'a' AS device, TIMESTAMPTZ '2026-03-07 23:00:00Z' AS ts");
    lake.tsql(
        "CREATE VIEW halves AS SELECT n / 2 AS half, CAST(ts AS date) AS d FROM readings WHERE device = 'A'");
    lake.duck(
        "CREATE VIEW main.quarters (q) AS WITH quarters AS (FROM dbo.halves) SELECT half / 2 FROM quarters -- exact");
    assertThat(lake.tsql("SELECT q FROM quarters")).isEqualTo("1.5");
    assertThat(lake.duck("SELECT count(*) FROM readings WHERE device = 'A'; SHOW TABLES"))
        .isEqualTo("0 | halves | quarters | Readings");
    assertThat(lake.session.columns(new TableName("", "halves")))
        .containsExactly(
            new LakeTable.Column("half", "INTEGER"), new LakeTable.Column("d", "DATE"));

    lake.session.setTimeZone("Asia/Tokyo");
    assertThat(lake.duck("SELECT d, ts::DATE FROM halves, readings"))
        .isEqualTo("2026-03-07,2026-03-08");

    lake.duck("DROP VIEW halves; DROP VIEW IF EXISTS halves");
    assertThatThrownBy(() -> lake.tsql("SELECT * FROM quarters"))
        .hasMessageContainingAll("view quarters:1:", "no view or dataset is named halves");
    assertThatThrownBy(() -> lake.tsql("CREATE VIEW readings AS SELECT 1 a"))
        .hasMessageContaining("is a dataset");
  }

  @Test
  void aDatasetThatWasRenamedOrDeletedIsNotSoughtInItsOldFolder() throws IOException {
    lake.append("sales", "SELECT 7 AS n");
    assertThat(lake.tsql("SELECT n FROM sales")).isEqualTo("7");
    Path renamed = Files.move(folder.resolve("datasets/sales"), folder.resolve("datasets/Sales"));
    assertThat(lake.tsql("SELECT n FROM sales")).isEqualTo("7");

    Files.move(renamed, folder.resolve("old"));
    assertThat(lake.tsql("CREATE VIEW Sales AS SELECT 8 n\nGO\nSELECT n FROM sales"))
        .isEqualTo("8");
  }

  @Test
  void aViewIsReplacedOnlyOnPurposeAndByOneThatWorks() {
    lake.tsql("CREATE VIEW a AS SELECT 1 n\nGO\nCREATE VIEW b AS SELECT n FROM a");
    assertThatThrownBy(() -> lake.tsql("CREATE VIEW A AS SELECT 2 n"))
        .hasMessageContaining("VIEW_EXISTS");
    assertThatThrownBy(() -> lake.tsql("ALTER VIEW a AS SELECT n FROM b"))
        .hasMessageContaining("reads itself");
    assertThatThrownBy(() -> lake.tsql("ALTER VIEW a AS SELECT 1 n, 2 N"))
        .hasMessageContaining("two columns named");
    assertThatThrownBy(() -> lake.duck("CREATE OR REPLACE VIEW a AS SELECT nothing"))
        .hasMessageContaining("BAD_QUERY");
    assertThat(lake.tsql("SELECT n FROM b")).isEqualTo("1");
    assertThat(lake.tsql("CREATE OR ALTER VIEW a AS SELECT 3 n; SELECT n FROM b")).isEqualTo("3");
  }

  @Test
  void aViewInANewerFormatIsLeftUntouched() {
    lake.write("_wadi/views/public.v.json", "{\"format\": 2}");
    for (String script : List.of("SELECT * FROM v", "DROP VIEW v", "ALTER VIEW v AS SELECT 1 n")) {
      assertThatThrownBy(() -> lake.tsql(script)).hasMessageStartingWith("NEWER_FORMAT");
    }
    assertThat(folder.resolve("_wadi/views/public.v.json")).hasContent("{\"format\": 2}");
  }
}

package io.wadi.lake.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.wadi.lake.serve.dialect.Catalog;
import io.wadi.lake.serve.dialect.Lexer;
import io.wadi.lake.serve.dialect.Translator;
import io.wadi.store.Store;
import io.wadi.store.Stores;
import io.wadi.testing.Azurite;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A year of daily folders, each with one file of one message whose value is the day's number. */
class PruningTest {
  private static final String VIEWS =
      """
      CREATE VIEW raw AS
      SELECT r.filepath(1) AS [year], r.filepath(2) AS [month], r.filepath(3) AS [date], r.filename() AS name,
             CAST(JSON_VALUE(doc, '$.Body.n') AS int) AS n, doc
      FROM OPENROWSET(BULK 'raw/year=*/month=*/date=*/*.json', %s AS r
      GO
      CREATE VIEW typed AS SELECT CAST([date] AS date) AS [day], n FROM raw
      GO
      CREATE VIEW tags AS SELECT [date], m.* FROM raw CROSS APPLY OPENJSON(doc, '$.Body.Metrics') WITH (Tag varchar(9)) m
      GO
      CREATE VIEW daily AS SELECT [date], SUM(n) AS n FROM raw GROUP BY [date]
      """
          .formatted(TestLake.JSON_LINES);

  private static TestLake lake;

  @BeforeAll
  static void open(@TempDir Path folder) throws IOException {
    lake = new TestLake(folder);
    for (int n = 1; n <= 365; n++) {
      Files.createDirectories(folder.resolve(path(n)).getParent());
      Files.writeString(folder.resolve(path(n)), message(n));
    }
    lake.tsql(VIEWS);
    lake.append(
        "curated",
        "SELECT DATE '2026-03-01' + n::INTEGER AS date, 'd' || n % 2 AS device, n FROM range(10) t(n)",
        "date",
        "device");
  }

  @AfterAll
  static void close() {
    lake.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT n FROM raw WHERE [date] = '20260307' # 66 # 1
          SELECT n FROM raw WHERE [date] = 20260307 AND n > 0 # 66 # 1
          SELECT n FROM raw WHERE [date] = CAST('2026-03-07' AS date) # 66 # 1
          DECLARE @d date = '2026-03-08'; SELECT n FROM raw WHERE [date] = CONVERT(char(8), DATEADD(day, -1, @d), 112) # 66 # 1
          SELECT n FROM typed WHERE [day] = '2026-03-07' # 66 # 1
          SELECT SUM(n) FROM typed WHERE [day] BETWEEN '2026-03-07' AND '2026-03-08' # 133 # 2
          SELECT COUNT(*) FROM typed WHERE DATEPART(week, [day]) = 1 OR FORMAT([day], 'MM-dd') = '12-31' # 4 # 4
          SELECT COUNT(*) FROM typed WHERE [day] > DATEADD(year, 100, GETDATE()) # 0 # 0
          SELECT COUNT(*) FROM raw WHERE [year] = 2026 AND [month] IN (202602, 202701) # 28 # 28
          SELECT COUNT(*) FROM raw WHERE [date] LIKE '202603[01]%' AND [date] / 10 % 10 <> 0 # 10 # 10
          SELECT COUNT(*) FROM raw WHERE 40 / ([date] % 100) = 40 # 12 # 12
          SELECT n FROM raw WHERE DATEFROMPARTS([year], RIGHT([month], 2), RIGHT([date], 2)) = '20260307' # 66 # 1
          SELECT n FROM raw WHERE name = 'HUB_66.json' # 66 # 1
          SELECT SUM(n) FROM raw WHERE ([date] = 20260101 AND n = 1) OR ([date] = 20260102 AND n = 0) # 1 # 2
          SELECT Tag FROM tags WHERE [date] = 20260307 # temp # 1
          SELECT n FROM daily WHERE [date] = 20260307 # 66 # 1
          SELECT [date] FROM (SELECT DISTINCT [date], n FROM raw) d WHERE [date] = 20260307 # 20260307 # 1
          SELECT c FROM (SELECT [date], COUNT(*) OVER (PARTITION BY [date]) c FROM raw) d WHERE [date] = 20260307 # 1 # 1
          WITH r AS (SELECT * FROM raw) SELECT a.n + b.n FROM r a, r b WHERE a.[date] = 20260101 AND b.[date] = 20260102 # 3 # 2
          SELECT SUM(n) FROM (SELECT [date], n FROM raw UNION ALL SELECT [date], n FROM daily) u WHERE [date] = 20260307 # 132 # 1
          SELECT n FROM raw WHERE [date] = 20260307 AND EXISTS (SELECT 1 WHERE n > 0) AND n IN (SELECT 66) # 66 # 1
          SELECT b.n FROM (VALUES (66)) a(n) LEFT JOIN raw b ON a.n = b.n AND b.[date] = 20260307 # 66 # 1
          SELECT TOP 1 1 FROM raw # 1 # 1
          SELECT TOP 2 Tag FROM tags # temp | temp # 8
          SELECT TOP 1 n FROM raw WHERE n = 9 # 9 # 64
          """)
  void aFilterOnThePathDecidesWhichFilesAreRead(String sql, String rows, int filesRead) {
    assertThat(lake.tsql(sql)).isEqualTo(rows);
    assertThat(lake.files.filesRead()).isEqualTo(filesRead);
    assertThat(lake.files.filesPresent()).isEqualTo(365);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT SUM(n) FROM raw WHERE [date] = 20260307 OR n = 1 # 67
          SELECT COUNT(*) FROM raw WHERE NOT ([date] = 20260307 AND n = 1) # 365
          SELECT COUNT(*) FROM raw WHERE doc IS NOT NULL # 365
          SELECT p FROM (SELECT [date], LAG(n) OVER (ORDER BY [date]) p FROM raw) w WHERE [date] = 20260307 # 65
          SELECT COUNT(*) FROM (SELECT TOP 5 [date] FROM raw ORDER BY n) t WHERE [date] = 20260307 # 0
          SELECT COUNT(*) FROM (VALUES (66)) a(n) LEFT JOIN raw b ON a.n = b.n WHERE b.[date] IS NULL # 0
          SELECT c FROM (SELECT [date], COUNT(*) c FROM raw GROUP BY ROLLUP ([date])) g WHERE [date] IS NULL # 365
          SELECT COUNT(*) FROM (SELECT MAX([date]) d FROM raw) m WHERE d = 20260307 # 0
          SELECT n, (SELECT COUNT(*) FROM raw) FROM raw WHERE [date] = 20260307 # 66,365
          SELECT TOP 1 n FROM raw ORDER BY n DESC # 365
          SELECT TOP 1 COUNT(*) FROM raw # 365
          """)
  void noFileIsLeftOutThatCouldChangeTheResult(String sql, String rows) {
    assertThat(lake.tsql(sql)).isEqualTo(rows);
    assertThat(lake.files.filesRead()).isEqualTo(365);
  }

  @Test
  void duckDbQueriesPruneThroughTheSameViewsAlsoByParameters() throws SQLException {
    String sql =
        "SELECT sum(n) FROM (SELECT * FROM \"public\".\"typed\" \"$Table\") \"rows\" WHERE day >= $1 AND day < $1 + 2 AND n <> $2";
    assertThat(lake.query(Dialect.DUCKDB, sql, LocalDate.of(2026, 3, 7), 0)).isEqualTo("133");
    assertThat(lake.files)
        .isEqualTo(
            new FileReport(
                2,
                365,
                2L * message(66).length(),
                IntStream.rangeClosed(1, 365).mapToLong(n -> message(n).length()).sum()));

    assertThat(
            lake.query(
                Dialect.TSQL, "SELECT n FROM raw WHERE [date] = ?", LocalDate.of(2026, 3, 7)))
        .isEqualTo("66");
    assertThat(lake.files.filesRead()).isOne();

    assertThat(
            lake.duck(
                "SELECT count(*) FROM raw WHERE date = '20260307' AND length(date) > random()"))
        .isEqualTo("1");
    assertThat(lake.files.filesRead()).isOne();
  }

  @Test
  void aDatasetIsPrunedByItsPartitions() {
    assertThat(lake.tsql("SELECT n FROM curated WHERE [date] = '20260307'")).isEqualTo("6");
    assertThat(lake.files.describe()).startsWith("read 1 of 10 files");

    assertThat(
            lake.duck(
                "SELECT sum(n) FROM curated WHERE date > TIMESTAMP '2026-03-07 12:00' AND device = 'd1'"))
        .isEqualTo("16");
    assertThat(lake.files.filesRead()).isEqualTo(2);

    assertThat(
            lake.tsql(
                "SELECT SUM(n) FROM OPENROWSET(BULK 'datasets/curated/', FORMAT = 'DELTA') WITH (device varchar(2), n int) r WHERE device = 'D0'"))
        .isEqualTo("20");
    assertThat(lake.files.filesRead()).isEqualTo(5);
  }

  @Test
  void aStringThatTheEndpointReadsByTypeStillChoosesFiles() throws SQLException {
    String sql = "select n from curated where date >= '2026-03-09 +01' and device in ('d1', '1.5')";
    try (Translator translator = new Translator()) {
      Catalog catalog = new Catalog(List::of, Map::of, 0);
      assertThat(lake.duck(translator.translate(Lexer.statements(sql).get(0), List.of(), catalog)))
          .isEqualTo("9");
    }
    assertThat(lake.files.filesRead()).isOne();
  }

  @Test
  void aFolderThatDoesNotConvertFailsTheQueryUnlessAnotherFilterRulesItOut(@TempDir Path folder) {
    try (TestLake odd = new TestLake(folder)) {
      odd.write("in/7/a.json", "{}");
      odd.write("in/8/a.json", "never opened");
      odd.write("in/unknown/b.json", "{}");
      String sql =
          "SELECT COUNT(JSON_QUERY(doc)) FROM OPENROWSET(BULK 'in/*/*.json', "
              + TestLake.JSON_LINES
              + " r WHERE r.filepath(1) = 7";
      assertThatThrownBy(() -> odd.tsql(sql)).hasMessageContaining("not a whole number: unknown");
      assertThat(odd.tsql(sql + " AND r.filepath(2) = 'a'")).isEqualTo("1");
    }
  }

  @Test
  void oneDayOfAYearInBlobStorageDownloadsOneFileOnce() throws IOException {
    try (Azurite azurite = new Azurite()) {
      Store blobs =
          Stores.at(
              azurite.newContainer() + "/lake",
              Path.of(""),
              () -> {
                throw new AssertionError();
              });
      IntStream.rangeClosed(1, 365)
          .parallel()
          .forEach(n -> blobs.create(path(n), message(n).getBytes(StandardCharsets.UTF_8)));
      List<Object> fetched = Collections.synchronizedList(new ArrayList<>());
      Store watched =
          (Store)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Store.class},
                  (proxy, method, arguments) -> {
                    if (Set.of("fetch", "open", "read").contains(method.getName())
                        && arguments[0].toString().startsWith("raw/")) {
                      fetched.add(arguments[0]);
                    }
                    return method.invoke(blobs, arguments);
                  });
      try (TestLake remote = new TestLake(watched, TestLake.LIMITS)) {
        remote.tsql(VIEWS);
        assertThat(remote.tsql("SELECT n FROM typed WHERE [day] = '2026-03-07'")).isEqualTo("66");
        assertThat(remote.files.describe()).startsWith("read 1 of 365 files");

        String url = "https://account.dfs.core.windows.net/" + blobs.name().split("/", 3)[1];
        String sql =
            "SELECT COUNT(*) FROM OPENROWSET(BULK '%s/raw/*/*/date=20260307/', "
                + TestLake.JSON_LINES
                + " r";
        assertThat(remote.tsql(sql.formatted(url + "/lake"))).isEqualTo("1");
        assertThatThrownBy(() -> remote.tsql(sql.formatted(url + "/other")))
            .hasMessageContaining("OUTSIDE_LAKE");
        assertThat(remote.duck("SELECT Body.n, date FROM 'raw/*/*/date=20260307/*.json'"))
            .isEqualTo("66,20260307");
        assertThat(fetched).containsExactly(path(66));
      }
    }
  }

  private static String path(int n) {
    return LocalDate.ofYearDay(2026, n)
        .format(
            DateTimeFormatter.ofPattern(
                "'raw/year='yyyy'/month='yyyyMM'/date='yyyyMMdd'/hub_'D'.json'"));
  }

  private static String message(int n) {
    return "{\"Body\":{\"n\":" + n + ",\"Metrics\":[{\"Tag\":\"temp\"}]}}\n";
  }
}

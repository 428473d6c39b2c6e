package io.wadi.lake.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  private TestLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void wildcardsStayInTheirFolderAndPassOverHiddenFiles() {
    List.of("a/1_x_y.txt", "a/[2]'s?.txt", "a/_3.txt", "a/.4.txt", "a/b/5.txt", "a/_c/6.txt")
        .forEach(path -> lake.write(path, path));
    lake.write("a/empty.txt", "");
    assertThat(names("'a/*.txt'")).isEqualTo("1_x_y.txt | [2]'s?.txt");
    assertThat(names("'/a/'")).isEqualTo("1_x_y.txt | [2]'s?.txt");
    assertThat(names("'a/**'")).isEqualTo("1_x_y.txt | 5.txt | [2]'s?.txt");
    assertThat(names("('a/_3.txt', 'a/_c/6.txt')")).isEqualTo("6.txt | _3.txt");
    assertThat(names("'abfss://files@account.dfs.core.windows.net/a/b'")).isEqualTo("5.txt");
    assertThat(names("'nowhere/*'")).isEmpty();
    assertThat(
            lake.tsql(
                "SELECT r.filepath(), r.filepath(1), r.filepath(2) FROM OPENROWSET(BULK 'https://x.blob.core.windows.net/c/a/*_*y.txt', "
                    + TestLake.JSON_LINES
                    + " r"))
        .isEqualTo("https://x.blob.core.windows.net/c/a/1_x_y.txt,1,x_");
    assertThatThrownBy(() -> names("'a/missing.txt'")).hasMessageContaining("query:1:26: NO_FILES");
    assertThatThrownBy(() -> names("'a/../../x'")).hasMessageContaining("OUTSIDE_LAKE");
  }

  @Test
  void jsonLinesAreTheSameHoweverTheyWereSaved() throws IOException {
    String longText = "x".repeat(3_000_000);
    lake.write(
        "in/1.json",
        "\uFEFF{\"a\":1,\"s\":\"\\\",\"}\r\n\r\n{\"a\":2}\n  \n{\"a\":3,\"s\":\""
            + longText
            + "\"}");
    lake.store.create("in/2.json.gz", gzip("{\"a\":4}\n"));
    assertThat(
            lake.tsql(
                "SELECT COUNT(*), SUM(CAST(JSON_VALUE(doc, '$.a') AS int)), MAX(JSON_VALUE(doc, '$.s')) FROM OPENROWSET(BULK 'in/*', "
                    + TestLake.JSON_LINES
                    + " r"))
        .isEqualTo("4,10,\",");
  }

  @Test
  void aWholeDocumentIsOneRow() {
    lake.write("doc.json", "\uFEFF[\n  {\"a\": 1},\n  {\"a\": 2}\n]\n");
    assertThat(
            lake.tsql(
                "SELECT SUM(a) FROM OPENROWSET(BULK 'doc.json', ROWTERMINATOR = '0x0b', "
                    + TestLake.JSON_LINES
                    + " r CROSS APPLY OPENJSON(doc) WITH (a int)"))
        .isEqualTo("3");
  }

  @Test
  void csvIsReadByPositionOrByHeader() {
    lake.write(
        "c/1.csv", "\uFEFFid,Name,at\r\n1,\"a,\"\"b\"\"\nc\",2026-03-07\r\n2,,03/08/2026\r\n");
    lake.write("c/2.csv", "at,id\n2026-03-09,3\n");
    String from =
        " FROM OPENROWSET(BULK 'c/%s.csv', FORMAT = 'CSV', PARSER_VERSION = '2.0', %s) %s AS r ORDER BY 1";
    assertThat(
            lake.tsql(
                "SELECT *"
                    + from.formatted(
                        "*", "HEADER_ROW = TRUE", "WITH (ID int, name varchar(2), [at] date)")))
        .isEqualTo("1,a,\"b\"\nc,2026-03-07 | 2,NULL,2026-03-08 | 3,NULL,2026-03-09");
    assertThat(
            lake.tsql("SELECT *" + from.formatted("1", "FIRSTROW = 2", "WITH (d date 3, n int 1)")))
        .isEqualTo("2026-03-07,1 | 2026-03-08,2");
    assertThat(
            lake.tsql(
                "SELECT id / 2, DATEADD(day, 1, [at])"
                    + from.formatted("2", "HEADER_ROW = TRUE", "")))
        .isEqualTo("1,2026-03-10");
    assertThat(lake.tsql("SELECT C2 + 1" + from.formatted("2", "FIRSTROW = 2", ""))).isEqualTo("4");
    assertThatThrownBy(
            () ->
                lake.tsql("SELECT *" + from.formatted("2", "HEADER_ROW = TRUE", "WITH (idd int)")))
        .hasMessageContaining("did you mean 'id'?");
    assertThatThrownBy(() -> lake.tsql("SELECT *" + from.formatted("2", "ERRORFILE = 'x'", "")))
        .hasMessageContaining("the option ERRORFILE is not supported");
  }

  @Test
  void onlyADeclaredFloatLosesDigits() throws IOException, SQLException {
    lake.write("a.csv", "0.30000000000000004,89014103211118510720,1.00000000000000000001\n");
    String csv = " FROM OPENROWSET(BULK 'a.csv', FORMAT = 'CSV') %s r";
    assertThat(lake.tsql("SELECT C1" + csv.formatted(""))).isEqualTo("0.30000000000000004");
    for (String column : List.of("C2", "C3")) {
      assertThatThrownBy(() -> lake.tsql("SELECT " + column + csv.formatted("")))
          .hasMessageContaining("more digits than a float holds; declare " + column);
    }
    assertThat(lake.tsql("SELECT *" + csv.formatted("WITH (id decimal(20) 2, f float 3)")))
        .isEqualTo("89014103211118510720,1.0");

    lake.writeParquet("a.parquet", "SELECT {total: 12345678901234567.89} AS bill");
    assertThat(
            lake.tsql(
                "SELECT * FROM OPENROWSET(BULK 'a.parquet', FORMAT = 'PARQUET') WITH (total decimal(19, 2) '$.bill.total', bill varchar(max)) r"))
        .isEqualTo("12345678901234567.89,{\"total\":12345678901234567.89}");
  }

  @Test
  void aGuessedTimeIsNeverReadAsAnother() {
    lake.write("day-first.csv", "07/03/2026 14:05:09\n");
    lake.write("offset.csv", "2026-03-07T14:05:09+02:00\n");
    lake.write("later/1.csv", "2026-03-07,2026-03-07 14:05:09\n");
    lake.write("later/2.csv", "2026-03-07 14:05:09,2026-03-07T14:05:09-05:00\n");
    String sql = "SELECT CONVERT(varchar, %s, 120) FROM OPENROWSET(BULK '%s', FORMAT = 'CSV') r";
    assertThat(lake.tsql(sql.formatted("C1", "offset.csv"))).isEqualTo("2026-03-07 12:05:09");
    assertThatThrownBy(() -> lake.tsql(sql.formatted("C1", "day-first.csv")))
        .hasMessageContainingAll("07/03/2026 14:05:09", "does not start with its year");
    assertThatThrownBy(() -> lake.tsql(sql.formatted("C1", "later/")))
        .hasMessageContainingAll("is not a date alone", "declare C1");
    assertThatThrownBy(() -> lake.tsql(sql.formatted("C2", "later/")))
        .hasMessageContainingAll("has an offset", "declare C2");
  }

  @Test
  void aFileWithOnlyItsHeaderAddsNoRow() {
    lake.write("c/1.csv", "id,name\n");
    lake.write("c/2.csv", "id,name\r\n1,a\r\n");
    lake.write("c/3.csv", "id,name\n2,b\n");
    String sql =
        "SELECT * FROM OPENROWSET(BULK 'c/%s.csv', FORMAT = 'CSV', FIRSTROW = 2) WITH (id int, name varchar(9)) r ORDER BY 1";
    assertThat(lake.tsql(sql.formatted("*"))).isEqualTo("1,a | 2,b");
    assertThat(lake.tsql(sql.formatted("1"))).isEmpty();
  }

  @Test
  void gzipThatIsCutShortOrHoldsTooLongALineIsRefused() throws IOException {
    byte[] whole = gzip("1\n".repeat(100_000));
    lake.store.create("cut.csv.gz", Arrays.copyOf(whole, whole.length - 40));
    lake.store.create("long.csv.gz", gzip("1\n" + "2".repeat(17_000_000) + "\n"));
    String sql =
        "SELECT COUNT(doc) FROM OPENROWSET(BULK '%s.csv.gz', " + TestLake.JSON_LINES + " r";
    assertThatThrownBy(() -> lake.tsql(sql.formatted("cut")))
        .hasMessageContaining("BAD_GZIP: cut.csv.gz is damaged or cut short");
    assertThatThrownBy(() -> lake.duck("FROM 'cut.csv.gz'")).hasMessageContaining("BAD_GZIP");
    assertThatThrownBy(() -> lake.tsql(sql.formatted("long")))
        .hasMessageContainingAll("LINE_TOO_LONG", "16 MB", "in long.csv.gz");
  }

  @Test
  void aValueThatDoesNotConvertIsNamedPlainly() {
    assertThatThrownBy(() -> lake.tsql("SELECT CAST('n/a' AS float)"))
        .hasMessage("QUERY_FAILED: Conversion Error: not a number: n/a");
    assertThatThrownBy(() -> lake.tsql("SELECT CAST('18.03.2026' AS date)"))
        .hasMessage("QUERY_FAILED: Conversion Error: not a date: 18.03.2026");
  }

  @Test
  void anotherEncodingIsPointedOut() {
    lake.store.create("a.csv", "1,Zürich\n".getBytes(StandardCharsets.ISO_8859_1));
    String sql = "SELECT C2 FROM OPENROWSET(BULK 'a.csv', FORMAT = 'CSV' %s) r";
    assertThatThrownBy(() -> lake.tsql(sql.formatted(""))).hasMessageContaining("CODEPAGE");
    assertThat(lake.tsql(sql.formatted(", CODEPAGE = '28591'"))).isEqualTo("Zürich");
  }

  @Test
  void aBrokenCsvFileIsNamed() {
    lake.write("c/1.csv", "1;a\n");
    lake.write("c/2.csv", "2;\"never closed\n3;c\n");
    assertThatThrownBy(
            () ->
                lake.tsql(
                    "SELECT * FROM OPENROWSET(BULK 'c/*.csv', FORMAT = 'CSV', FIELDTERMINATOR = ';') WITH (n int, s varchar(9)) r"))
        .hasMessageContainingAll("QUERY_FAILED", "in c/2.csv");
  }

  @Test
  void aTitleOrAnotherSeparatorIsPointedOut() {
    lake.write("title.csv", "Report,\nid,name\n1,a\n");
    lake.write("other.csv", "id;name\n1;a,b\n");
    String sql = "SELECT * FROM OPENROWSET(BULK '%s.csv', FORMAT = 'CSV', HEADER_ROW = TRUE %s) r";
    lake.tsql(sql.formatted("title", ""));
    assertThat(lake.notes).singleElement().asString().contains("FIRSTROW");
    assertThat(lake.tsql(sql.formatted("title", ", FIRSTROW = 3"))).isEqualTo("1,a");
    assertThatThrownBy(() -> lake.tsql(sql.formatted("other", "")))
        .hasMessageContainingAll("BAD_CSV", "lines of other.csv", "FIELDTERMINATOR");
  }

  @Test
  void anInstantInAFileIsADatetime2InUtc() throws IOException, SQLException {
    lake.writeParquet("a.parquet", "SELECT TIMESTAMPTZ '2026-03-07 14:05:09+02' AS ts");
    assertThat(
            lake.tsql(
                "SELECT CONVERT(varchar, ts, 120) FROM OPENROWSET(BULK 'a.parquet', FORMAT = 'PARQUET') r"))
        .isEqualTo("2026-03-07 12:05:09");
  }

  @Test
  void aRootWhoseNameLooksLikeAPatternIsReadAsItIsSpelt(@TempDir Path folder) {
    try (TestLake odd = new TestLake(folder.resolve("l[a]*k?"))) {
      odd.append("d", "SELECT 1 AS n, 'x' AS part", "part");
      odd.write("in/[1].csv", "2");
      assertThat(odd.tsql("SELECT n + C1 FROM d, OPENROWSET(BULK 'in/', FORMAT = 'CSV') r"))
          .isEqualTo("3");
    }
  }

  @Test
  void parquetColumnsAreFoundByTheirExactNames() throws IOException, SQLException {
    lake.writeParquet("p/1/a.parquet", "SELECT 1 AS id, {lat: 51.5} AS place, 7 AS file_index");
    lake.writeParquet("p/2/a.parquet", "SELECT 2.5::DOUBLE AS id, 'new' AS added");
    String from = " FROM OPENROWSET(BULK 'p/*/a.parquet', FORMAT = 'PARQUET') %s AS r ";
    assertThat(
            lake.tsql(
                "SELECT *, r.filepath(1)"
                    + from.formatted("WITH (id float, Added varchar(9), lat float '$.place.lat')")
                    + "ORDER BY 1"))
        .isEqualTo("1.0,NULL,51.5,1 | 2.5,NULL,NULL,2");
    assertThat(lake.notes).singleElement().asString().contains("spell a column added");

    assertThat(
            lake.tsql(
                "SELECT place, JSON_VALUE(place, '$.lat')" + from.formatted("") + "ORDER BY 1"))
        .isEqualTo("NULL,NULL | {\"lat\":51.5},51.5");
    assertThat(lake.notes).singleElement().asString().contains("added is left out");
    assertThatThrownBy(() -> lake.tsql("SELECT id" + from.formatted("")))
        .hasMessageContaining("not a whole number: 2.5");
  }

  @Test
  void duckDbReadsPathsFromTheRoot() throws IOException, SQLException {
    lake.writeParquet("é/a.parquet", "SELECT 1 AS n");
    lake.write("é/deep/b.csv", "n\n2\n");
    assertThat(
            lake.duck(
                "SELECT 'é€😀', a.n + b.n FROM 'é/a.parquet', read_csv(['é/**/*.csv'], header = true) b; -- end"))
        .isEqualTo("é€😀,3");
    assertThat(lake.files.filesRead()).isEqualTo(2);
    assertThat(lake.duck("DESCRIBE 'é/a.parquet'")).startsWith("n,INTEGER");
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zipped = new GZIPOutputStream(bytes)) {
      zipped.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return bytes.toByteArray();
  }

  private String names(String bulk) {
    return lake.tsql(
        "SELECT r.filename() FROM OPENROWSET(BULK "
            + bulk
            + ", "
            + TestLake.JSON_LINES
            + " r ORDER BY 1");
  }
}

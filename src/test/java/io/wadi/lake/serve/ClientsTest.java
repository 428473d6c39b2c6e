package io.wadi.lake.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.lake.duck.Quote;
import io.wadi.testing.Sql;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real psql and pgjdbc, and the queries of Grafana's data source. */
class ClientsTest {
  private final ServedLake lake = ServedLake.shared();
  private final Sql sql = new Sql(lake.url(""));

  @Test
  void psqlListsAndDescribesDatasetsAndViews() throws Exception {
    assertThat(lake.psql("\\dt")).isEqualTo("public|readings|table|wadi\n");
    assertThat(lake.psql("\\dv")).isEqualTo("public|lines|view|wadi\n");
    assertThat(lake.psql("\\l")).startsWith("wadi|wadi|UTF8|");
    assertThat(lake.psql("\\d readings"))
        .contains(
            "DeviceId|text|", "Seq|bigint|", "Time|timestamp with time zone|", "Cost|numeric(9,2)|")
        .doesNotContain("ERROR");
    assertThat(
            lake.psql(
                "\\dt+", "\\d", "\\dn", "\\du", "\\df", "\\di", "\\d+ readings", "\\d+ lines"))
        .contains("device|text|")
        .doesNotContain("ERROR");
    assertThat(lake.psql("\\set FETCH_COUNT 3", "select \"Seq\" from readings order by 1"))
        .isEqualTo("1\n2\n3\n4\n");
  }

  @Test
  void pgjdbcReadsTheMetadata() throws SQLException {
    try (Connection connection = lake.connect("")) {
      DatabaseMetaData meta = connection.getMetaData();
      assertThat(rows(meta.getTables(null, "public", "%", null), "TABLE_NAME", "TABLE_TYPE"))
          .containsExactly("readings TABLE", "lines VIEW");
      assertThat(
              rows(
                  meta.getColumns(null, null, "readings", "%"),
                  "COLUMN_NAME",
                  "TYPE_NAME",
                  "COLUMN_SIZE"))
          .contains("Seq int8 19", "Cost numeric 9", "Time timestamptz 35", "Ok bool 1");
      assertThat(rows(meta.getSchemas(), "TABLE_SCHEM")).contains("public");
      assertThat(rows(meta.getCatalogs(), "TABLE_CAT")).containsExactly("wadi");
      assertThat(rows(meta.getTypeInfo(), "TYPE_NAME")).contains("int4", "_text", "json");
      assertThat(rows(meta.getTablePrivileges(null, null, "readings"), "PRIVILEGE"))
          .containsExactly("SELECT");
      for (ResultSet none :
          List.of(
              meta.getPrimaryKeys(null, null, "readings"),
              meta.getImportedKeys(null, null, "readings"),
              meta.getIndexInfo(null, null, "readings", false, true),
              meta.getBestRowIdentifier(null, null, "readings", 0, true),
              meta.getFunctions(null, "public", "%"),
              meta.getProcedures(null, "public", "%"),
              meta.getProcedureColumns(null, "public", "%", "%"),
              meta.getUDTs(null, null, "%", null))) {
        assertThat(none.next()).isFalse();
      }
      assertThat(meta.getSQLKeywords()).contains("ilike");
      assertThat(meta.getMaxColumnNameLength()).isEqualTo(63);
      assertThat(meta.getDefaultTransactionIsolation())
          .isEqualTo(connection.getTransactionIsolation());
      assertThat(connection.getSchema()).isEqualTo("public");
      assertThat(connection.isValid(0)).isTrue();
    }
  }

  @Test
  void namesWithMarkupQuotesAndSlashesStayText(@TempDir Path root) throws Exception {
    String odd = "<b>'\"/\\ %s $1 ~0; --é.";
    String quoted = Quote.name(odd);
    Files.writeString(Files.createDirectory(root.resolve("raw")).resolve("a.json"), "{\"a\":1}\n");
    ServedLake.curate(root, "all", "SELECT " + Quote.text(odd) + " AS v FROM raw", "none");
    ServedLake.wadi(
        "lake",
        "query",
        "--root",
        root,
        "CREATE VIEW [%1$s] AS SELECT v AS [%1$s] FROM [all]".formatted(odd));
    try (ServedLake named = new ServedLake(root, ServedLake.settings(4, Duration.ofMinutes(1)));
        Connection connection = named.connect("");
        PreparedStatement query =
            connection.prepareStatement(
                "select %1$s.%1$s from public.%1$s where %1$s = ?".formatted(quoted))) {
      DatabaseMetaData meta = connection.getMetaData();
      assertThat(rows(meta.getColumns(null, "public", "%", "%"), "TABLE_NAME", "COLUMN_NAME"))
          .containsExactlyInAnyOrder("all v", odd + " " + odd);
      query.setString(1, odd);
      assertThat(rows(query.executeQuery(), odd)).containsExactly(odd);
      assertThat(named.psql("\\d " + quoted)).startsWith(odd + "|text|");
      assertThat(
              named.psql(
                  "select oid::regclass from pg_class where oid = %s::regclass"
                      .formatted(Quote.text(quoted)),
                  "select pg_relation_size(quote_ident(tablename)) = pg_database_size('wadi'), pg_table_size('public.\"ALL\"') > 0 from pg_tables",
                  "select pg_relation_size(oid), pg_relation_size(oid::regclass) from pg_class where relkind = 'v'"))
          .isEqualTo(quoted + "\nt|t\n0|0\n");
    }
  }

  @Test
  void aPreparedStatementAnswersAlikeBeforeAndAfterPgjdbcTurnsToBinary() throws SQLException {
    try (Connection connection = lake.connect("");
        PreparedStatement query =
            connection.prepareStatement(
                """
                select "DeviceId", sum("Cost") + ? as cost, max("Time") at time zone 'UTC' as last from readings
                where "Seq" = any(?) and "Time" >= ? and "Time"::date <= ? and "DeviceId" <> ? group by 1 order by 1 limit ?""")) {
      for (int run = 0; run < 8; run++) {
        query.setBigDecimal(1, new BigDecimal("0.001"));
        query.setArray(2, connection.createArrayOf("int8", new Long[] {1L, 2L, 3L}));
        query.setTimestamp(3, Timestamp.valueOf("2026-03-07 00:00:00"));
        query.setObject(4, LocalDate.of(2026, 3, 8));
        query.setString(5, "x' or ''='");
        query.setInt(6, 1);
        assertThat(rows(query.executeQuery(), "DeviceId", "cost", "last"))
            .containsExactly("d1 3.751 2026-03-07 14:35:10.5");
      }
    }
  }

  @Test
  void aFetchSizeStreamsAResultLargerThanMemoryBesideOtherQueries() throws SQLException {
    try (Connection connection = lake.connect("&defaultRowFetchSize=1000");
        Statement first = connection.createStatement();
        Statement second = connection.createStatement()) {
      connection.setAutoCommit(false);
      ResultSet endless = first.executeQuery("select * from generate_series(1, 1000000000000)");
      for (long i = 1; i <= 300_000; i++) {
        assertThat(endless.next() && endless.getLong(1) == i).isTrue();
        if (i % 100_000 == 1) {
          assertThat(rows(second.executeQuery("select count(*) from readings"), "count"))
              .containsExactly("4");
        }
      }
      connection.commit();
    }
  }

  @Test
  void duckDbsOwnTypesArriveAsTheNearestOfPostgres() throws SQLException {
    String query =
        """
        select 200::utinyint, -1::tinyint, 65535::usmallint, 4294967295::uinteger, 18446744073709551615::ubigint,
          '340282366920938463463374607431768211455'::uhugeint, '-1234567890123456789012345678901234567890'::bignum,
          '2026-03-07 01:02:03'::timestamp_s, '2026-03-07 01:02:03.5'::timestamp_ms, '2026-03-07 01:02:03.123456'::timestamp_ns,
          '01:02:03'::time_ns, 'b'::enum('a', 'b'), '101'::bit, {'lat': 1.5, 'tags': ['a']}, map {'k': 1}, [[1], [2, 3]],
          union_value(n := 1), 7::variant, [1, 2]::int[2], [{'a': 1}], null, 'POINT (1 2)'::geometry""";
    for (String mode : List.of("", "&prepareThreshold=-1")) {
      assertThat(new Sql(lake.url(mode)).rows(query).get(0).replace("\"", ""))
          .isEqualTo(
              "200|-1|65535|4294967295|18446744073709551615|340282366920938463463374607431768211455"
                  + "|-1234567890123456789012345678901234567890|2026-03-07 01:02:03|2026-03-07 01:02:03.5"
                  + "|2026-03-07 01:02:03.123456|01:02:03|b|101|{lat:1.5,tags:[a]}|{k:1}|[[1],[2,3]]"
                  + "|{n:1}|7|{1,2}|[{a:1}]|null|POINT (1 2)");
    }
  }

  @Test
  void grafanaFindsTablesAndColumnsAndGroupsByTime() {
    String onPath =
        """
        quote_ident(table_schema) IN (SELECT CASE WHEN trim(s[i]) = '"$user"' THEN user ELSE trim(s[i]) END
          FROM generate_series(array_lower(string_to_array(current_setting('search_path'),','),1),
            array_upper(string_to_array(current_setting('search_path'),','),1)) as i,
          string_to_array(current_setting('search_path'),',') s)""";

    assertThat(sql.rows("SELECT current_setting('server_version_num')::int/100 as version"))
        .containsExactly("1500");
    assertThat(sql.rows("SELECT extversion FROM pg_extension WHERE extname = 'timescaledb'"))
        .isEmpty();
    assertThat(
            sql.rows(
                "SELECT CASE WHEN %1$s THEN quote_ident(table_name) END AS \"table\" FROM information_schema.tables ORDER BY CASE WHEN %1$s THEN 0 ELSE 1 END, 1"
                    .formatted(onPath)))
        .containsExactly("lines", "readings");
    assertThat(
            sql.rows(
                """
                SELECT quote_ident(column_name) AS "column", data_type AS "type" FROM information_schema.columns
                WHERE CASE WHEN array_length(parse_ident('readings'),1) = 2 THEN quote_ident(table_name) = (parse_ident('readings'))[2]
                  ELSE quote_ident(table_name) = 'readings' AND %s END"""
                    .formatted(onPath)))
        .contains("\"Temperature\"|double precision");
    assertThat(
            sql.rows(
                """
                SELECT floor(extract(epoch from "Time")/3600)*3600 AS "time", avg("Temperature") FROM readings
                WHERE "Time" BETWEEN '2026-03-07T00:00:00Z' AND '2026-03-07T23:59:59.999Z' GROUP BY 1 ORDER BY 1"""))
        .containsExactly("1772892000|21");
  }

  private static List<String> rows(ResultSet result, String... columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (String column : columns) {
        values.add(result.getString(column));
      }
      rows.add(String.join(" ", values));
    }
    return rows;
  }
}

package io.wadi.lake.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.lake.query.Dialect;
import io.wadi.lake.query.Lake;
import io.wadi.lake.query.LakeLimits;
import io.wadi.lake.query.LakeSession;
import io.wadi.lake.query.Result;
import io.wadi.lake.serve.dialect.Catalog;
import io.wadi.lake.serve.dialect.Lexer;
import io.wadi.lake.serve.dialect.Translator;
import io.wadi.lake.serve.wire.Field;
import io.wadi.store.Stores;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog of a lake with 1,000 tables of 20 columns. */
class CatalogTest {
  private final Set<String> described = new HashSet<>();
  @TempDir private Path root;

  @Test
  void onlyTheTableThatIsAskedForIsDescribed() throws SQLException {
    translate("select * from INFORMATION_SCHEMA.columns where 1 = 1 and TABLE_NAME = 't7'");
    translate("select * from pg_catalog.pg_attribute a where a.attrelid = '1' and attnum > 0");
    assertThat(described).containsExactly("t7");
  }

  @Test
  void allColumnsAreAnswered() throws Exception {
    String sql = translate("select count(distinct (attrelid, attname)) from pg_attribute");
    try (Lake lake = new Lake(Stores.at(root.toString(), root, () -> null));
        LakeSession session = lake.session(new LakeLimits(true, Duration.ZERO, 128 << 20));
        Result result = session.query(Dialect.DUCKDB, sql, List.of())) {
      result.next();
      assertThat(result.rows().getInt(1)).isEqualTo(20_000);
    }
  }

  private String translate(String sql) throws SQLException {
    List<Catalog.Relation> tables =
        IntStream.range(0, 1000)
            .mapToObj(i -> "t" + i)
            .map(name -> new Catalog.Relation("public", name, null, 0, () -> describe(name)))
            .toList();
    try (Translator translator = new Translator()) {
      return translator.translate(
          Lexer.statements(sql).get(0), List.of(), new Catalog(() -> tables, Map::of, 0));
    }
  }

  private List<Field> describe(String table) {
    described.add(table);
    return IntStream.range(0, 20).mapToObj(i -> Field.of("temperature" + i, "DOUBLE")).toList();
  }
}

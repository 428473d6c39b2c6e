package io.wadi.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.camel.ExportEndpoint;
import io.wadi.sql.Database;
import io.wadi.sql.DatabaseSettings;
import io.wadi.sql.Server;
import io.wadi.store.FolderStore;
import io.wadi.store.Store;
import io.wadi.testing.Sql;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For each test, a database with two orders in a table, and an empty store. */
abstract class ExportFixture {
  static final String CREATE_ORDERS =
      "CREATE TABLE Orders (id int PRIMARY KEY, item varchar(50), amount int)";

  final Server server;
  final ExportEndpoint options = new ExportEndpoint("test");
  @TempDir Path folder;
  Store store;
  Sql sql;

  ExportFixture(Server server) {
    this.server = server;
  }

  @BeforeEach
  void createOrders() {
    store = new FolderStore(folder.resolve("store"));
    sql = new Sql(server.emptyDatabase());
    sql.execute(CREATE_ORDERS, "INSERT INTO Orders VALUES (1, 'bolt', 10), (2, 'nut', 20)");
    options.setTables("Orders");
    options.setSetup("true");
  }

  @AfterEach
  void discardDatabase() {
    server.discard(sql);
  }

  Export export() {
    return new Export(new Database(DatabaseSettings.of(sql.url())), store, options.settings());
  }

  List<Outcome> pollAll() {
    try (Export export = export()) {
      return export.poll(false);
    }
  }

  /** Of the one table, which has no problem. */
  Outcome poll() {
    List<Outcome> outcomes = pollAll();
    assertThat(outcomes).hasSize(1);
    assertThat(outcomes.get(0).problem()).isNull();
    return outcomes.get(0);
  }

  Comparison verify() {
    try (Export export = export()) {
      return export
          .verify(
              problem -> {
                throw problem;
              })
          .get(0);
    }
  }

  Replica orders() {
    return Replica.of(store, "Orders");
  }

  void assertFilesGiveOrders() {
    assertThat(orders().rows())
        .containsExactlyInAnyOrderElementsOf(sql.rows("SELECT * FROM Orders"));
  }

  /** Polls, and expects a new generation for that cause, which then goes on undisturbed. */
  void assertReloadFor(String code) {
    int generations = orders().generations().size();
    assertThat(poll().warnings()).anyMatch(warning -> warning.startsWith(code + ": "));
    assertThat(poll().rows()).isZero();
    assertThat(orders().generations()).hasSize(generations + 1);
    assertFilesGiveOrders();
  }

  /** Updates the rows of two keys, which are given as SQL, and deletes the second. */
  void assertKeysAreTracked(String type, String first, String second) {
    recreateOrders(type, "(%s, 1), (%s, 2)".formatted(first, second));
    sql.execute("UPDATE Orders SET amount = amount + 10");
    poll();
    assertThat(orders().lastChanges()).hasSize(2).allMatch(row -> row.matches(".*\\|1[12]\\|U"));

    sql.execute("DELETE FROM Orders WHERE amount = 12");
    poll();
    assertThat(orders().rows()).singleElement().asString().endsWith("|11");
    assertThat(verify().examples()).isEmpty();
  }

  private void recreateOrders(String keyType, String rows) {
    sql.execute(
        "DROP TABLE Orders",
        "CREATE TABLE Orders (id " + keyType + " PRIMARY KEY, amount int)",
        "INSERT INTO Orders VALUES " + rows);
    poll();
  }

  /** With the two spellings in separate files, it does not matter how a reader compares keys. */
  void assertRespellingIsExported(String type, String was, String is) {
    String respell = "UPDATE Orders SET id = '%s'";
    recreateOrders(type, "('" + was + "', 1)");
    sql.execute(respell.formatted(is));
    assertThat(verify().differing()).isZero();
    poll();
    assertThat(orders().rows()).containsExactly(is + "|1");
    assertThat(orders().lastChanges()).containsExactly(is + "|1|I");
    assertThat(verify().examples()).isEmpty();

    sql.execute(respell.formatted(was), respell.formatted(is));
    poll();
    assertThat(orders().lastChanges()).containsExactly(is + "|1|U");

    sql.execute(respell.formatted(was), "DELETE FROM Orders");
    poll();
    assertThat(orders().rows()).isEmpty();
    assertThat(verify().examples()).isEmpty();
  }

  /** The name of one of the two tables that triggers keep, by its start. */
  String ownTable(String start) {
    return sql.rows(
            "SELECT table_name FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA"
                + " AND LOWER(table_name) LIKE '"
                + start
                + "%'")
        .get(0);
  }
}

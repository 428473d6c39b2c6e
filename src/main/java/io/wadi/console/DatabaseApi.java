package io.wadi.console;

import io.wadi.camel.StreamParts;
import io.wadi.event.ConfigurationException;
import io.wadi.job.Settings;
import io.wadi.job.Target;
import io.wadi.sql.Database;
import io.wadi.sql.TablePreview;
import io.wadi.sql.column.NumberType;
import io.wadi.sql.dialect.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Validates a login, and shows rows of a job's tables. */
record DatabaseApi(Workspace workspace) {
  private static final int MOST_TABLES = 5000;
  private static final Set<String> SYSTEM_SCHEMAS = Set.of("sys", "information_schema");

  /** There are no rows while the table is not there. */
  record Rows(@Nullable Grid rows, int limit) {}

  void addTo(Api api) {
    api.post("validate/database", call -> validate(call.body()));
    api.get("jobs/:job/tables", call -> targets(call).stream().map(TableForm::of).toList());
    api.get("jobs/:job/tables/:output", this::rows);
  }

  static Database open(Workspace workspace, Settings form) {
    return workspace
        .connections()
        .database(
            form.text("url"),
            form.text("user"),
            form.text("password"),
            form.text("authentication"));
  }

  private Object validate(Settings form) {
    try (Database database = open(workspace, form)) {
      try (Session session = database.openSession()) {
        return Map.of("name", database.name(), "tables", tables(session.connection()));
      } catch (SQLException e) {
        throw database.explain(e);
      }
    }
  }

  private static List<String> tables(Connection connection) throws SQLException {
    List<String> tables = new ArrayList<>();
    String usual = connection.getSchema();
    String[] kinds = {"TABLE", "BASE TABLE", "PARTITIONED TABLE"};
    try (ResultSet row =
        connection.getMetaData().getTables(connection.getCatalog(), null, "%", kinds)) {
      while (tables.size() < MOST_TABLES && row.next()) {
        String schema = row.getString("TABLE_SCHEM");
        String table = row.getString("TABLE_NAME");
        if (!SYSTEM_SCHEMAS.contains(schema.toLowerCase(Locale.ROOT))
            && !table.toLowerCase(Locale.ROOT).startsWith("wadi_")) {
          tables.add((schema.equals(usual) ? "" : quote(schema) + ".") + quote(table));
        }
      }
    }
    return tables;
  }

  private static String quote(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : bracketed(name);
  }

  static String bracketed(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  private Rows rows(Call call) {
    StreamParts job = workspace.stream(call.job());
    Target target =
        targets(call).stream()
            .filter(one -> one.output().equals(call.text("output")))
            .findFirst()
            .orElseThrow(
                () -> new ConfigurationException("UNKNOWN_OUTPUT", "no table takes that output"));
    try (Database database = job.openDatabase()) {
      return new Rows(
          database
              .preview(target.table().table(), Grid.MOST_ROWS)
              .map(DatabaseApi::grid)
              .orElse(null),
          Grid.MOST_ROWS);
    }
  }

  private List<Target> targets(Call call) {
    return workspace.stream(call.job()).definition().targets();
  }

  private static Grid grid(TablePreview preview) {
    return new Grid(
        preview.columns().stream()
            .map(
                one ->
                    new Grid.Heading(
                        one.name(), one.declared(), one.type() instanceof NumberType, false))
            .toList(),
        preview.rows());
  }
}

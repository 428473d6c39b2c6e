package io.wadi.console;

import io.wadi.event.ConfigurationException;
import io.wadi.lake.duck.Quote;
import io.wadi.lake.duck.Streaming;
import io.wadi.lake.query.Cells;
import io.wadi.lake.query.Dialect;
import io.wadi.lake.query.Lake;
import io.wadi.lake.query.LakeLimits;
import io.wadi.lake.query.LakeSession;
import io.wadi.lake.query.LakeTable;
import io.wadi.lake.query.Result;
import io.wadi.lake.tsql.TableName;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Read-only T-SQL over the lake that the property {@code lake.root} names. */
final class LakeApi implements AutoCloseable {
  private static final LakeLimits LIMITS = new LakeLimits(true, Duration.ofMinutes(1), 512 << 20);
  private static final int MOST_ROWS = 1000;

  /** A browser takes seconds to lay out more. */
  private static final int MOST_CELLS = 50_000;

  private static final String ROOT = "lake.root";

  /** The name is empty when the project has no lake. */
  record Contents(String name, List<Dataset> datasets) {}

  record Dataset(String schema, String table, String name, boolean view, long bytes) {
    static Dataset of(LakeTable table) {
      TableName name = table.name();
      return new Dataset(
          name.schema(), name.name(), name.toString(), table.definition() != null, table.bytes());
    }
  }

  record Answer(Grid table, boolean more, double seconds, List<String> warnings) {}

  private interface Work<T> {
    T with(LakeSession session) throws SQLException;
  }

  private final Workspace workspace;
  private final Set<LakeSession> sessions = ConcurrentHashMap.newKeySet();
  private String root = "";
  private @Nullable Lake lake;

  LakeApi(Workspace workspace) {
    this.workspace = workspace;
  }

  void addTo(Api api) {
    api.get("lake", call -> contents());
    api.get(
        "lake/columns",
        call ->
            inSession(
                session ->
                    session.columns(new TableName(call.text("schema"), call.text("table")))));
    api.post("lake/query", call -> inSession(session -> query(session, call.body().text("sql"))));
  }

  @Override
  public synchronized void close() {
    sessions.forEach(LakeSession::cancel);
    if (lake != null) {
      lake.close();
      lake = null;
    }
  }

  private Contents contents() {
    String address = workspace.property(ROOT);
    return address.isEmpty()
        ? new Contents("", List.of())
        : new Contents(
            workspace.connections().store(address).name(),
            lake().tables().stream().map(Dataset::of).toList());
  }

  private static Answer query(LakeSession session, String sql) throws SQLException {
    long start = System.nanoTime();
    try (Result result = session.query(Dialect.TSQL, sql, LakeApi::bounded)) {
      Cells cells = new Cells(result, Dialect.TSQL);
      List<Grid.Heading> headings = new ArrayList<>();
      for (int i = 0; i < cells.names().size(); i++) {
        String type = result.rows().getMetaData().getColumnTypeName(i + 1);
        headings.add(
            new Grid.Heading(
                cells.names().get(i),
                type.toLowerCase(Locale.ROOT),
                cells.isNumber(i),
                type.matches("DATE|TIMESTAMP[\\w ]*")));
      }
      List<List<@Nullable String>> rows = new ArrayList<>();
      boolean more = result.next();
      for (; more && rows.size() < rowsShown(headings.size()); more = result.next()) {
        List<@Nullable String> row = new ArrayList<>();
        cells.row().forEach(cell -> row.add(cell == null ? null : Grid.shorten(cell)));
        rows.add(row);
      }
      return new Answer(
          new Grid(headings, rows), more, (System.nanoTime() - start) / 1e9, result.warnings());
    }
  }

  /**
   * The rows share the heap with running jobs. One more than is shown tells that there are more.
   */
  private static String bounded(String sql, ResultSetMetaData columns) throws SQLException {
    // A subquery renames columns whose names are repeated.
    StringJoiner named = new StringJoiner(", ");
    StringJoiner sizes = new StringJoiner(", ", "list_sum([", "])::BIGINT");
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      named.add("#" + i + " AS " + Quote.name(columns.getColumnLabel(i)));
      sizes.add("strlen(CAST(#" + i + " AS VARCHAR))");
    }
    return "SELECT %s FROM (FROM (%s) LIMIT %s) WHERE %s"
        .formatted(
            named,
            sql,
            rowsShown(columns.getColumnCount()) + 1,
            Streaming.heapGuard(sizes.toString()));
  }

  private static int rowsShown(int columns) {
    return Math.min(MOST_ROWS, MOST_CELLS / columns);
  }

  private <T> T inSession(Work<T> work) throws SQLException {
    try (LakeSession session = lake().session(LIMITS)) {
      sessions.add(session);
      try {
        return work.with(session);
      } finally {
        sessions.remove(session);
      }
    }
  }

  /** Opened on first use, and kept for its cache of remote files. */
  private synchronized Lake lake() {
    String address = workspace.property(ROOT);
    if (address.isEmpty()) {
      throw new ConfigurationException("NO_LAKE", "set " + ROOT + " in application.properties");
    }
    if (lake == null || !address.equals(root)) {
      close();
      lake = new Lake(workspace.connections().store(address));
      root = address;
    }
    return lake;
  }
}

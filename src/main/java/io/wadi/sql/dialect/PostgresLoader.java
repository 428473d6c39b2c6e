package io.wadi.sql.dialect;

import static java.util.stream.Collectors.toSet;

import io.wadi.sql.column.Column;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Writes by binary COPY. */
final class PostgresLoader extends StagingLoader {
  private final CopyEncoder encoder = new CopyEncoder();

  PostgresLoader(Session session) {
    super(session);
  }

  @Override
  public void insert(RowFeed rows) throws SQLException {
    if (rows.columns().isEmpty()) {
      String defaults = insertStatement(target(rows), List.of());
      sendEach(defaults, rows, rows.size(), (statement, index, column, value) -> {});
    } else {
      copy(target(rows), rows);
    }
  }

  @Override
  void copy(String table, RowFeed rows) throws SQLException {
    CopyIn copy =
        session
            .connection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + table + " (" + names(rows.columns()) + ") FROM STDIN BINARY");
    encoder.encode(rows, copy::writeToCopy);
    copy.endCopy();
  }

  /** COALESCE turns a domain into its base type, whose columns may stay empty. */
  @Override
  String emptyStage(String name, Table target, List<Column> columns) throws SQLException {
    session.execute(
        """
        CREATE TEMPORARY TABLE IF NOT EXISTS %s AS SELECT %s, 0::bigint AS %s FROM %s WITH NO DATA;
        TRUNCATE pg_temp.%1$s"""
            .formatted(
                name,
                each(columns, column -> "COALESCE(" + column + ", NULL) AS " + column, ", "),
                catalog.quote(ORDINAL.name()),
                catalog.quote(target.place())));
    return "pg_temp." + name;
  }

  @Override
  String uniqueKeysQuery() {
    return """
    SELECT indexrelid::bigint, attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid
      AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1])
    WHERE indisunique AND indisvalid AND indimmediate AND indpred IS NULL AND indexprs IS NULL
      AND indrelid =\s"""
        + PostgresCatalog.TABLE;
  }

  /** A BEFORE trigger may mend a row, also in an update or on one partition. */
  @Override
  String checksQuery() {
    return """
    SELECT conname, pg_get_expr(conbin, conrelid) FROM pg_constraint
    WHERE contype = 'c' AND conrelid = %s AND NOT EXISTS (
      SELECT 1 FROM pg_trigger WHERE tgtype & 3 = 3 AND tgtype & 20 <> 0 AND tgenabled <> 'D'
        AND (tgrelid = conrelid OR tgrelid IN (SELECT relid FROM pg_partition_tree(conrelid))))"""
        .formatted(PostgresCatalog.TABLE);
  }

  /** The stage has no lengths, and so does not pad a {@code char(n)}. */
  @Override
  String asStored(Column column) {
    return "CAST(%s AS %s) AS %1$s".formatted(catalog.quote(column.name()), column.declared());
  }

  @Override
  long merge(Table target, String source, List<Column> columns, List<Column> key)
      throws SQLException {
    String table = catalog.quote(target.place());
    boolean onlyKey = columns.size() == key.size();
    if (uniqueKeys(target).contains(key.stream().map(Column::name).collect(toSet()))) {
      String action = onlyKey ? "NOTHING" : "UPDATE SET " + assignments(columns, key, "excluded");
      return insertCounting(
          target,
          "INSERT INTO %s (%s) SELECT %2$s FROM %s ON CONFLICT (%s) DO %s"
              .formatted(table, names(columns), source, names(key), action));
    }
    // With no unique index to stop them, two writers could both find a key missing.
    session.execute("LOCK TABLE " + table + " IN SHARE ROW EXCLUSIVE MODE");
    if (!onlyKey) {
      session.execute(
          "UPDATE %s t SET %s FROM %s WHERE %s"
              .formatted(table, assignments(columns, key, "s"), source, sameKey(key)));
    }
    return insertMissing(target, source, columns, key);
  }

  /** A row that met a conflict bears its lock in xmax, which a partitioned table does not show. */
  private long insertCounting(Table target, String insert) throws SQLException {
    String showsLocks =
        "SELECT count(*) FROM pg_class WHERE relkind = 'r' AND has_table_privilege(oid, 'SELECT')"
            + " AND oid = "
            + PostgresCatalog.TABLE;
    if (session.number(showsLocks, target.place().schema(), target.place().name()) == 0) {
      session.execute(insert);
      return 0;
    }
    return session.number(
        "WITH written AS ("
            + insert
            + " RETURNING xmax) SELECT count(*) FROM written WHERE xmax = 0");
  }
}

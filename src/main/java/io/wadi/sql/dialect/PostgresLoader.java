package io.wadi.sql.dialect;

import static java.util.stream.Collectors.toSet;

import io.wadi.sql.column.Column;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Writes by binary COPY. */
final class PostgresLoader extends StagingLoader {
  /** The table's enabled triggers, with those of its partitions. */
  private static final String TRIGGERS =
      """
      SELECT 1 FROM pg_trigger WHERE tgenabled <> 'D' AND NOT tgisinternal
        AND (tgrelid = conrelid OR tgrelid IN (SELECT relid FROM pg_partition_tree(conrelid)))""";

  /** None where a row trigger before an insert or update may mend a row. */
  private static final String CHECKS =
      """
      SELECT conname, pg_get_expr(conbin, conrelid) FROM pg_constraint
      WHERE contype = 'c' AND conrelid = %s
        AND NOT EXISTS (%s AND tgtype & 3 = 3 AND tgtype & 20 <> 0)"""
          .formatted(PostgresCatalog.TABLE, TRIGGERS);

  /**
   * Only those for which a query sees what the server's check would. So the parent is not yet to
   * come (from a trigger, the same table or a later statement), is not hidden by row security, and
   * has a key of types that {@code =} compares as the constraint does.
   */
  private static final String FOREIGN_KEYS =
      """
      SELECT conname, format('%%s OR EXISTS (SELECT 1 FROM %%s p WHERE %%s)',
        string_agg(format('s.%%I IS NULL', c.attname), ' OR '), confrelid::regclass,
        string_agg(format('p.%%I = s.%%I', p.attname, c.attname), ' AND '))
      FROM pg_constraint JOIN pg_class parent ON parent.oid = confrelid,
        unnest(conkey, confkey) pair(own, referred), pg_attribute c, pg_attribute p
      WHERE contype = 'f' AND conrelid = %s AND conparentid = 0 AND convalidated
        AND NOT condeferrable AND NOT relrowsecurity AND NOT EXISTS (%s)
        AND COALESCE(pg_partition_root(conrelid), conrelid)
          <> COALESCE(pg_partition_root(confrelid), confrelid)
        AND (c.attrelid, c.attnum, p.attrelid, p.attnum) = (conrelid, own, confrelid, referred)
      GROUP BY conname, confrelid
      HAVING bool_and(c.attcollation = p.attcollation AND ARRAY[c.atttypid, p.atttypid]::regtype[]
        <@ '{int2, int4, int8, text, varchar, uuid}')"""
          .formatted(PostgresCatalog.TABLE, TRIGGERS);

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

  @Override
  List<String> constraintQueries() {
    return List.of(CHECKS, FOREIGN_KEYS);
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

package io.wadi.lake.serve;

import io.wadi.lake.duck.Streaming;
import io.wadi.lake.query.Dialect;
import io.wadi.lake.query.LakeSession;
import io.wadi.lake.query.Result;
import io.wadi.lake.serve.dialect.Catalog;
import io.wadi.lake.serve.dialect.Token;
import io.wadi.lake.serve.dialect.Translator;
import io.wadi.lake.serve.wire.Field;
import io.wadi.lake.serve.wire.Parameter;
import io.wadi.lake.serve.wire.SqlState;
import java.sql.ParameterMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one client's queries in its own session of the lake. */
final class Queries implements AutoCloseable {
  private static final int MAX_OPEN_RESULTS = 8;
  private static final int MAX_COLUMNS = Short.MAX_VALUE;

  private final LakeSession lake;
  private final Translator translator;
  private final SessionSettings settings;
  private final Relations relations;
  private final int process;
  private final List<Cursor> cursors = new ArrayList<>();
  private ZoneId zone = ZoneOffset.UTC;

  Queries(LakeSession lake, Translator translator, SessionSettings settings, int process) {
    this.lake = lake;
    this.translator = translator;
    this.settings = settings;
    this.relations = new Relations(lake);
    this.process = process;
  }

  Cursor open(List<Token> query, List<Parameter> parameters) throws SQLException {
    cursors.removeIf(Cursor::isFinished);
    if (cursors.size() == MAX_OPEN_RESULTS) {
      throw SqlState.PAST_LIMIT.error(
          "this session has " + MAX_OPEN_RESULTS + " unfinished results; read or close one");
    }
    List<Field> fields = new ArrayList<>();
    Result result =
        lake.query(
            Dialect.DUCKDB,
            translate(query, new ArrayList<>(parameters)),
            (sql, columns) -> {
              fields.addAll(fields(columns));
              return guarded(converted(sql, fields), fields);
            });
    Cursor cursor = new Cursor(result, fields);
    cursors.add(cursor);
    return cursor;
  }

  /** The columns of a query that is not run. Fills in the types that the client has left open. */
  List<Field> describe(List<Token> query, List<Integer> types) throws SQLException {
    if (types.contains(0)) {
      infer(query, types);
    }
    List<@Nullable Parameter> samples = new ArrayList<>();
    types.forEach(type -> samples.add(Parameter.sample(type)));
    return fields(lake.describe(Dialect.DUCKDB, translate(query, samples)).columns());
  }

  @Override
  public void close() {
    lake.close();
  }

  /** Where DuckDB finds no type, the parameter is text, which fits wherever a string does. */
  private void infer(List<Token> query, List<Integer> types) throws SQLException {
    String sql = translate(query, Collections.<@Nullable Parameter>nCopies(types.size(), null));
    ParameterMetaData found = lake.describe(Dialect.DUCKDB, sql).parameters();
    boolean complete = found.getParameterCount() == types.size();
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i) == 0) {
        types.set(i, Field.of("", complete ? found.getParameterTypeName(i + 1) : "VARCHAR").oid());
      }
    }
  }

  private String translate(List<Token> query, List<@Nullable Parameter> parameters)
      throws SQLException {
    // Any other zone than UTC costs each query a statement, and UTC has many names.
    if (!zone.normalized().equals(settings.zone().normalized())) {
      lake.setTimeZone(settings.zone().getId());
      zone = settings.zone();
    }
    return translator.translate(
        query, parameters, new Catalog(relations::list, settings::all, process));
  }

  private static String converted(String sql, List<Field> fields) {
    return fields.stream().anyMatch(Field::needsConversion)
        ? "SELECT " + String.join(", ", each(fields, Field::conversion)) + " FROM (" + sql + ")"
        : sql;
  }

  /** Adds a last column, which the client is not sent. */
  private static String guarded(String sql, List<Field> fields) {
    List<String> sizes = each(fields, Field::heapBytes);
    // A list, since a chain of additions would nest too deeply for a wide table.
    String guard = Streaming.heapGuard("list_sum([" + String.join(", ", sizes) + "])::BIGINT");
    return sizes.isEmpty() ? sql : "SELECT *, " + guard + " FROM (" + sql + ")";
  }

  /** Puts each column into its field's SQL, if that has any. */
  private static List<String> each(List<Field> fields, Function<Field, String> sql) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> sql.apply(fields.get(i)).formatted("#" + (i + 1)))
        .filter(column -> !column.isEmpty())
        .toList();
  }

  private static List<Field> fields(ResultSetMetaData columns) throws SQLException {
    if (columns.getColumnCount() > MAX_COLUMNS) {
      throw SqlState.PAST_LIMIT.error("a result can have at most " + MAX_COLUMNS + " columns");
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      fields.add(Field.of(columns.getColumnName(i), columns.getColumnTypeName(i)));
    }
    return fields;
  }
}

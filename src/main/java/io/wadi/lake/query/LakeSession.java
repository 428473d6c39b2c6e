package io.wadi.lake.query;

import io.wadi.lake.duck.Duck;
import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Query;
import io.wadi.lake.tsql.Refusal;
import io.wadi.lake.tsql.TSqlScript;
import io.wadi.lake.tsql.TableName;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One user's queries. One thread at a time may use it, and any may {@link #cancel}. Every failure
 * is a {@code WadiException}; the codes {@code QUERY_CANCELLED}, {@code QUERY_TIMEOUT}, {@code
 * QUERY_TOO_BIG} and {@code READ_ONLY} tell of its limits.
 */
public final class LakeSession implements AutoCloseable {
  /** How many times its memory a session may spill to disk. */
  private static final int SPILL = 16;

  private static final String QUERY = "query";

  /** Takes what a script gives. */
  public interface Listener {
    /** The result is closed when this returns. */
    void rows(Result result) throws SQLException;

    /** Such as "Created the view readings". */
    void note(String message);
  }

  /** What a query would give and what it needs, with types in DuckDB's spelling. */
  public record Description(ResultSetMetaData columns, ParameterMetaData parameters) {}

  /** Puts a projection around a query once its columns are known, with no second binding. */
  public interface Reshaper {
    String reshape(String sql, ResultSetMetaData columns) throws SQLException;
  }

  /** Defines what a query reads, and gives its SQL. */
  interface Binder {
    String bind(Bindings bindings);
  }

  final Lake lake;
  final LakeLimits limits;

  private final Duck duck;
  private final Set<Execution> open = ConcurrentHashMap.newKeySet();
  private String timeZone = "UTC";

  LakeSession(Lake lake, LakeLimits limits) {
    this.lake = lake;
    this.limits = limits;
    duck =
        Duck.streaming(
            limits.memoryBytes(),
            List.of(lake.cache.folder()),
            List.of(
                "SET allowed_configs = ['TimeZone']",
                "SET max_temp_directory_size = '" + SPILL * limits.memoryBytes() + " bytes'"));
  }

  /** For later queries in DuckDB's dialect; T-SQL always works in UTC. */
  public void setTimeZone(String zone) {
    once(
        execution -> {
          execution.execute("SET TimeZone = " + Quote.text(zone));
          return zone;
        });
    timeZone = zone;
  }

  public List<LakeTable> tables() {
    return lake.tables();
  }

  /** Fails for a view that no longer works. */
  public List<LakeTable.Column> columns(TableName table) {
    return once(execution -> execution.columnsOf(new Bindings(execution).require(table).sql()));
  }

  /** Checks a single query without running it. */
  public Description describe(Dialect dialect, String sql) {
    return once(
        execution -> {
          List<@Nullable Object> unknown =
              Collections.nCopies(
                  dialect == Dialect.TSQL ? new TSqlScript(QUERY, sql).parameterCount() : 0, null);
          try (PreparedStatement statement =
              execution.prepare(binder(dialect, sql, unknown).bind(new Bindings(execution)))) {
            return new Description(statement.getMetaData(), statement.getParameterMetaData());
          } catch (SQLException e) {
            throw execution.explain(e);
          }
        });
  }

  /**
   * Starts a single query. Several results can be open at once.
   *
   * @param parameters for {@code ?}, and in DuckDB's dialect for {@code $1}: null, text, numbers,
   *     booleans, bytes, UUIDs, and local or offset dates and times
   */
  public Result query(Dialect dialect, String sql, List<? extends @Nullable Object> parameters) {
    return start(
        binder(dialect, sql, parameters), dialect == Dialect.TSQL ? List.of() : parameters);
  }

  /** Starts a single query, and gives the rows of its reshaped form. */
  public Result query(Dialect dialect, String sql, Reshaper reshaper) {
    return start(binder(dialect, sql, List.of()), List.of(), reshaper);
  }

  /** Runs statements in order, until one fails. Mistakes are reported under the name. */
  public void run(Dialect dialect, String name, String script, Listener listener) {
    ScriptHost host = new ScriptHost(this, listener);
    if (dialect == Dialect.TSQL) {
      new TSqlScript(name, script).run(host);
    } else {
      DuckStatement.split(name, script).forEach(statement -> statement.run(host));
    }
  }

  /** Stops the queries that are running or open now. */
  public void cancel() {
    open.forEach(Execution::cancel);
  }

  @Override
  public void close() {
    List.copyOf(open).forEach(this::end);
    duck.close();
  }

  private static Binder binder(
      Dialect dialect, String sql, List<? extends @Nullable Object> parameters) {
    if (dialect == Dialect.DUCKDB) {
      return DuckStatement.single(QUERY, sql)::bind;
    }
    Query query = new TSqlScript(QUERY, sql).query(parameters);
    return bindings -> query.translate(bindings).sql();
  }

  Result start(Binder binder, List<? extends @Nullable Object> parameters) {
    return start(binder, parameters, (sql, columns) -> sql);
  }

  private Result start(
      Binder binder, List<? extends @Nullable Object> parameters, Reshaper reshaper) {
    Execution execution = begin();
    try {
      Bindings bindings = new Bindings(execution);
      String sql = binder.bind(bindings);
      String reshaped;
      // Its mistakes are found before any file is fetched.
      try (PreparedStatement trial = execution.prepare(sql)) {
        reshaped = reshaper.reshape(sql, trial.getMetaData());
      }
      bindings.fetchFor(parameters.isEmpty() ? sql : DuckTokens.withValues(sql, parameters));
      PreparedStatement statement = execution.prepare(reshaped);
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i));
      }
      Binder whole =
          again ->
              "SELECT max(hash(\"wadi row\")) FROM (%s) AS \"wadi row\""
                  .formatted(reshaped.replace(sql, binder.bind(again)));
      return new Result(
          execution,
          statement.executeQuery(),
          () -> start(whole, parameters).close(),
          () -> end(execution));
    } catch (SQLException | RuntimeException e) {
      end(execution);
      throw e instanceof SQLException failure
          ? execution.explain(failure)
          : e instanceof Refusal refusal ? refusal.anywhere() : (RuntimeException) e;
    }
  }

  <T> T once(Function<Execution, T> work) {
    Execution execution = begin();
    try {
      return work.apply(execution);
    } catch (Refusal refusal) {
      throw refusal.anywhere();
    } finally {
      end(execution);
    }
  }

  private Execution begin() {
    Execution execution = new Execution(lake, duck, limits);
    open.add(execution);
    if (!timeZone.equals("UTC")) {
      execution.execute("SET TimeZone = " + Quote.text(timeZone));
    }
    return execution;
  }

  private void end(Execution execution) {
    if (open.remove(execution)) {
      execution.close();
    }
  }
}

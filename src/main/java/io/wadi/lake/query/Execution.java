package io.wadi.lake.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.wadi.event.OperatorException;
import io.wadi.event.WadiException;
import io.wadi.lake.duck.Duck;
import io.wadi.lake.duck.FileCache;
import io.wadi.lake.duck.Quote;
import io.wadi.lake.duck.Streaming;
import io.wadi.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One query's connection, its hold on local files, and its clock. It runs in one transaction, so
 * that {@code now()} is the same when files are chosen and when they are read.
 */
final class Execution implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);
  private static final int WATCH_MILLIS = 50;

  interface RowReader<T> {
    T read(ResultSet rows) throws SQLException;
  }

  final Lake lake;

  private final LakeLimits limits;
  private final Connection connection;
  private final long start = System.nanoTime();
  private final ScheduledFuture<?> watch;
  private final List<FileCache.Lease> leases = new ArrayList<>();
  private final Map<String, Long> present = new HashMap<>();
  private final Map<String, Long> read = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private boolean isClosed;
  private volatile boolean isCancelled;

  Execution(Lake lake, Duck duck, LakeLimits limits) {
    this.lake = lake;
    this.limits = limits;
    try {
      connection = duck.connect();
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw new OperatorException("DUCKDB_FAILED", String.valueOf(e.getMessage()), e);
    }
    // Interrupts again and again, since DuckDB forgets an interruption when a statement starts.
    watch =
        lake.watchdog.scheduleWithFixedDelay(
            this::interruptIfStopped, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  void cancel() {
    isCancelled = true;
  }

  PreparedStatement prepare(String sql) throws SQLException {
    checkStopped();
    return connection.prepareStatement(sql);
  }

  void execute(String sql) {
    try (PreparedStatement statement = prepare(sql)) {
      statement.execute();
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  <T> T query(String sql, RowReader<T> reader) {
    try (PreparedStatement statement = prepare(sql);
        ResultSet rows = statement.executeQuery()) {
      return reader.read(rows);
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** The text in a query's first row and column. */
  Optional<String> value(String sql) {
    return query(sql, rows -> Optional.ofNullable(rows.next() ? rows.getString(1) : null));
  }

  /**
   * What one of DuckDB's functions makes of a query; nothing if that is nested too deeply to read.
   */
  JsonNode serialize(String function, String sql) {
    try {
      return JSON.readTree(value("SELECT " + function + "(" + Quote.text(sql) + ")").orElseThrow());
    } catch (IOException e) {
      return JSON.createObjectNode()
          .put("error", true)
          .put("error_message", "the query nests too deeply");
    }
  }

  List<LakeTable.Column> columnsOf(String sql) {
    return query(
        "DESCRIBE " + sql,
        rows -> {
          List<LakeTable.Column> columns = new ArrayList<>();
          while (rows.next()) {
            columns.add(new LakeTable.Column(rows.getString(1), rows.getString(2)));
          }
          return columns;
        });
  }

  void countAsPresent(List<Scan.File> files) {
    files.forEach(file -> present.put(file.entry().path(), file.entry().size()));
  }

  /** Makes files local until the query ends, and counts them as read. */
  List<Path> fetch(List<Scan.File> files) {
    files.forEach(file -> read.put(file.entry().path(), file.entry().size()));
    List<Path> paths = lease(files.stream().map(Scan.File::entry).toList());
    IntStream.range(0, paths.size())
        .parallel()
        .forEach(
            i -> Gzip.requireWhole(paths.get(i), files.get(i).entry().path(), this::checkStopped));
    return paths;
  }

  /** Makes a file local so that its columns can be learnt, which does not count as reading it. */
  Path sample(Store.Entry file) {
    return lease(List.of(file)).get(0);
  }

  private List<Path> lease(List<Store.Entry> files) {
    FileCache.Lease lease = lake.cache.lease(files, this::checkStopped);
    leases.add(lease);
    return lease.paths();
  }

  FileReport report() {
    return new FileReport(read.size(), present.size(), sum(read), sum(present));
  }

  private static long sum(Map<String, Long> sizes) {
    return sizes.values().stream().mapToLong(Long::longValue).sum();
  }

  void warn(String message) {
    warnings.add(message);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  void checkStopped() {
    stop(null)
        .ifPresent(
            reason -> {
              throw reason;
            });
  }

  WadiException explain(SQLException failure) {
    return stop(failure).orElseGet(() -> DuckErrors.explain(failure, lake));
  }

  private Optional<WadiException> stop(@Nullable SQLException cause) {
    if (isCancelled) {
      return Optional.of(
          new OperatorException("QUERY_CANCELLED", "the query was cancelled", cause));
    }
    boolean isLate =
        !limits.time().isZero()
            && Duration.ofNanos(System.nanoTime() - start).compareTo(limits.time()) > 0;
    return isLate
        ? Optional.of(
            new OperatorException(
                "QUERY_TIMEOUT",
                "the query ran past its limit of " + limits.time().toMillis() / 1000.0 + " s",
                cause))
        : Optional.empty();
  }

  private synchronized void interruptIfStopped() {
    if (!isClosed && stop(null).isPresent()) {
      Streaming.interrupt(connection);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      isClosed = true;
    }
    watch.cancel(false);
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("Cannot close a connection", e);
    }
    leases.forEach(FileCache.Lease::close);
  }
}

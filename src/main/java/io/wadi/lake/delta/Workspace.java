package io.wadi.lake.delta;

import io.wadi.event.OperatorException;
import io.wadi.event.Threads;
import io.wadi.lake.duck.Duck;
import io.wadi.lake.duck.FileCache;
import io.wadi.lake.duck.Scratch;
import io.wadi.store.Store;
import io.wadi.store.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A DuckDB connection and a temporary folder, for one thread's work on a store. */
public final class Workspace implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);
  private static final long MEMORY_BYTES = 1L << 30;

  /** Small, as each scheduler thread keeps a native buffer the size of its largest read. */
  private static final int COPY_BYTES = 32 << 10;

  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  public interface DiskWork<T> {
    T run() throws IOException;
  }

  private record Engine(Duck duck, Connection connection) {}

  private final Store store;
  private final FileCache cache;
  private final Scratch scratch = new Scratch();
  private final AtomicInteger paths = new AtomicInteger();
  private final CompletableFuture<Engine> engine;
  private volatile @Nullable Statement running;

  /** DuckDB starts on another thread, since its library takes a while to load. */
  public Workspace(Store store) {
    this.store = store;
    this.cache = new FileCache(store, FileCache.DEFAULT_BYTES);
    this.engine =
        CompletableFuture.supplyAsync(
            this::start, task -> new Thread(task, "wadi-duckdb-start").start());
  }

  private Engine start() {
    List<String> setUp =
        List.of(
            "SET GLOBAL preserve_insertion_order = false",
            // Shredding, as in a database file, would reorder the members of a variant.
            "SET GLOBAL variant_minimum_shredding_size = -1",
            // A run of equal values would give -0.0 and 0.0 one sign.
            "SET GLOBAL disabled_compression_methods = 'rle'",
            "SET GLOBAL partitioned_write_flush_threshold = 100_000",
            "SET GLOBAL partitioned_write_max_open_files = 1000");
    Duck duck = new Duck(MEMORY_BYTES, List.of(scratch.folder(), cache.folder()), setUp);
    try {
      return new Engine(duck, duck.connect());
    } catch (SQLException e) {
      duck.close();
      throw failed(e);
    }
  }

  /** A name in the temporary folder. Any thread may ask. */
  public Path newPath() {
    return scratch.folder().resolve(String.valueOf(paths.incrementAndGet()));
  }

  public void execute(String sql) {
    try (Statement statement = newStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  public <T> List<T> query(String sql, RowReader<T> reader) {
    try (Statement statement = newStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<T> read = new ArrayList<>();
      while (rows.next()) {
        read.add(reader.read(rows));
      }
      return read;
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** Makes the statement that is running fail. Any thread may call it. */
  public void cancel() {
    Statement statement = running;
    try {
      if (statement != null && !statement.isClosed()) {
        statement.cancel();
      }
    } catch (SQLException e) {
      LOG.debug("The statement has ended meanwhile", e);
    }
  }

  private Statement newStatement() throws SQLException {
    Statement statement = connection().createStatement();
    running = statement;
    return statement;
  }

  /** Makes a table with the columns number, which counts from 0, and text. */
  public void createList(String table, List<String> texts) {
    execute("CREATE OR REPLACE TABLE " + table + " (number BIGINT, text VARCHAR)");
    try (DuckDBAppender rows = connection().unwrap(DuckDBConnection.class).createAppender(table)) {
      for (int i = 0; i < texts.size(); i++) {
        rows.beginRow().append((long) i).append(texts.get(i)).endRow();
      }
      rows.flush();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  public long count(String relation) {
    return query("SELECT count(*) FROM " + relation, row -> row.getLong(1)).get(0);
  }

  public List<Column> columns(String relation) {
    return query(
        "DESCRIBE FROM " + relation, row -> new Column(row.getString(1), row.getString(2)));
  }

  /** Lends a query for the rows of some of a snapshot's files. */
  public <T> T withRows(Snapshot snapshot, List<DataFile> files, Function<String, T> use) {
    return withFiles(
        snapshot.entries(files),
        local -> use.apply("(" + snapshot.schema().select(files, local) + ")"));
  }

  <T> T withFiles(List<Store.Entry> files, Function<List<Path>, T> use) {
    try (FileCache.Lease lease = cache.lease(files)) {
      return use.apply(lease.paths());
    }
  }

  /** Moves a temporary file into the store, and returns its size. */
  public long upload(Path file, String path) {
    return onDisk(
        () -> {
          try (InputStream in = Files.newInputStream(file);
              Upload out = store.upload(path)) {
            long size = Files.size(file);
            byte[] piece = new byte[COPY_BYTES];
            for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
              out.write(piece, 0, count);
            }
            out.finish();
            return size;
          } finally {
            Files.delete(file);
          }
        });
  }

  public static <T> T onDisk(DiskWork<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new OperatorException("FILE_FAILED", "cannot read or write a file: " + e, e);
    }
  }

  private Connection connection() {
    try {
      return engine.join().connection();
    } catch (CompletionException e) {
      throw Threads.unwrap(e);
    }
  }

  private static OperatorException failed(SQLException cause) {
    return new OperatorException("DUCKDB_FAILED", Duck.messageOf(cause), cause);
  }

  @Override
  public void close() {
    try (scratch;
        cache) {
      connection().close();
      engine.join().duck().close();
    } catch (SQLException e) {
      throw failed(e);
    }
  }
}

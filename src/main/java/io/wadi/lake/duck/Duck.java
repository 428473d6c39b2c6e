package io.wadi.lake.duck;

import io.wadi.event.OperatorException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** A private, in-memory DuckDB database whose settings are locked. */
public final class Duck implements AutoCloseable {
  private final Scratch spill = new Scratch();
  private final DuckDBConnection first;
  private final String searchPath;

  /**
   * Opens a database whose results are worked out whole before their first row is given.
   *
   * @param memoryBytes what it may hold, outside Java's heap, before it spills to a temporary
   *     folder
   * @param folders the only ones in which it can read and write
   * @param setUp statements to run before the settings are locked; the search path that they leave
   *     holds for each connection, and any other setting needs {@code SET GLOBAL}
   */
  public Duck(long memoryBytes, List<Path> folders, List<String> setUp) {
    this(memoryBytes, folders, setUp, false);
  }

  /** The same, with results of any size. They must be read through {@link Streaming}. */
  public static Duck streaming(long memoryBytes, List<Path> folders, List<String> setUp) {
    return new Duck(memoryBytes, folders, setUp, true);
  }

  private Duck(long memoryBytes, List<Path> folders, List<String> setUp, boolean streams) {
    Properties settings = settings(memoryBytes);
    settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, String.valueOf(streams));
    try {
      NativeLibrary.load(spill.folder());
      first = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    } catch (SQLException e) {
      spill.close();
      throw failedToStart(e);
    } catch (OperatorException e) {
      spill.close();
      throw e;
    }
    try (Statement statement = first.createStatement()) {
      // DuckDB checks a path both as it was given and as it names a file.
      List<String> allowed =
          folders.stream()
              .map(Path::toAbsolutePath)
              .flatMap(f -> Stream.of(f.toString(), Quote.asPattern(f)))
              .distinct()
              .toList();
      statement.execute("SET GLOBAL TimeZone = 'UTC'");
      statement.execute("SET GLOBAL Calendar = 'gregorian'");
      statement.execute("SET allowed_directories = " + Quote.texts(allowed));
      statement.execute("SET enable_external_access = false");
      if (streams) {
        Streaming.defineHeapGuard(first);
        statement.execute(String.join(";", SizeGuards.within(memoryBytes)));
      }
      for (String sql : setUp) {
        statement.execute(sql);
      }
      statement.execute("SET lock_configuration = true");
      try (ResultSet path = statement.executeQuery("SELECT current_setting('search_path')")) {
        path.next();
        searchPath = path.getString(1);
      }
    } catch (SQLException e) {
      close();
      throw failedToStart(e);
    }
  }

  /** A connection with its own transaction, temporary objects and one open result at a time. */
  public Connection connect() throws SQLException {
    Connection connection = first.duplicate();
    if (!searchPath.isEmpty()) {
      execute(connection, "SET search_path = " + Quote.text(searchPath));
    }
    return connection;
  }

  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /**
   * What DuckDB said, without the driver's preamble and the statement, which no user wrote. T-SQL's
   * conversions fail by casting their reason, which then stands alone.
   */
  public static String messageOf(SQLException failure) {
    return String.valueOf(failure.getMessage())
        .replaceAll("(?s)^.*?pending query result\\s*Error: |\\s*\\nLINE \\d+:.*", "")
        .replaceFirst(
            "(?s)^(Conversion Error: )[\\w :]+['\"](not a (?:date|number|whole number): .*)['\"](?: to |, expected ).*",
            "$1$2");
  }

  /** The database lives until its connections are closed too. */
  @Override
  public void close() {
    try (spill) {
      first.close();
    } catch (SQLException e) {
      throw new OperatorException("DUCKDB_FAILED", "cannot close DuckDB: " + e.getMessage(), e);
    }
  }

  private Properties settings(long memoryBytes) {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("allow_community_extensions", "false");
    settings.setProperty("allow_persistent_secrets", "false");
    settings.setProperty("memory_limit", memoryBytes + " bytes");
    settings.setProperty("temp_directory", spill.folder().toString());

    return settings;
  }

  private static OperatorException failedToStart(SQLException cause) {
    return new OperatorException(
        "DUCKDB_FAILED", "cannot start DuckDB: " + cause.getMessage(), cause);
  }
}

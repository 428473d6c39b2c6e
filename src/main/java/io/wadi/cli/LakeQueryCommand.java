package io.wadi.cli;

import static java.util.Objects.requireNonNull;

import io.wadi.event.ConfigurationException;
import io.wadi.job.Options;
import io.wadi.job.Script;
import io.wadi.lake.query.Dialect;
import io.wadi.lake.query.Lake;
import io.wadi.lake.query.LakeLimits;
import io.wadi.lake.query.LakeSession;
import io.wadi.lake.query.Result;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description =
        "Runs SQL over a lake's files, views and datasets, and says how many files it read.")
final class LakeQueryCommand extends WadiCommand implements LakeSession.Listener {
  @Mixin private LakeOptions lake = new LakeOptions();

  @Parameters(paramLabel = "SQL", arity = "0..1", description = "A query, or several statements.")
  private @Nullable String sql;

  @Option(names = "--file", paramLabel = "F.sql", description = "A script, in place of SQL.")
  private @Nullable Path file;

  @Option(
      names = "--dialect",
      paramLabel = "tsql|duckdb",
      description = "Default: ${DEFAULT-VALUE}")
  private String dialect = "tsql";

  @Option(names = "--csv", description = "Prints a header and rows, in place of a table.")
  private boolean csv;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "What a query may hold before it spills to disk. Default: ${DEFAULT-VALUE}")
  private String memory = "2GB";

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Stops a query that runs longer, such as 30s.")
  private String timeout = "0s";

  private int results;

  @Override
  public Integer call() {
    if ((sql == null) == (file == null)) {
      throw new ConfigurationException("BAD_OPTION", "give either a query or --file");
    }
    String script = file != null ? Script.readText(file) : requireNonNull(sql);
    LakeLimits limits =
        new LakeLimits(
            false, Options.duration("--timeout", timeout), Options.size("--memory", memory));
    try (Lake opened = lake.open();
        LakeSession session = opened.session(limits)) {
      session.run(dialect(), file != null ? file.toString() : "query", script, this);
    }
    return ExitCode.OK;
  }

  @Override
  public void rows(Result result) throws SQLException {
    if (results++ > 0) {
      out().println();
    }
    ResultPrinter printer = new ResultPrinter(result, dialect(), out());
    long rows = csv ? printer.printCsv() : printer.printTable();
    out().flush();
    result.warnings().forEach(warning -> note("Warning: " + warning));
    note(
        String.format(
            Locale.ROOT,
            "%,d %s; %s",
            rows,
            rows == 1 ? "row" : "rows",
            result.files().describe()));
  }

  @Override
  public void note(String message) {
    err().println(message);
  }

  private Dialect dialect() {
    return Options.choice("--dialect", dialect, Dialect.class);
  }
}

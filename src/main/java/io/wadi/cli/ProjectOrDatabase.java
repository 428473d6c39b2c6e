package io.wadi.cli;

import io.wadi.camel.reload.UnstartedProject;
import io.wadi.event.ConfigurationException;
import io.wadi.sql.Database;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where a command finds jobs. The caller closes what it opens. */
final class ProjectOrDatabase {
  @Parameters(paramLabel = "DIR", arity = "0..1", description = "A project (default: .).")
  private @Nullable Path folder;

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description = "In place of a project, the stream jobs in this database. No source is asked.")
  private @Nullable String url;

  @Mixin private DatabaseOptions login = new DatabaseOptions();

  boolean isProject() {
    return url == null;
  }

  UnstartedProject openProject() throws Exception {
    return new UnstartedProject(folder == null ? Path.of(".") : folder);
  }

  Database openDatabase() {
    if (url == null || folder != null) {
      throw new ConfigurationException("BAD_OPTION", "give a project or --db, but not both");
    }
    return login.open(url);
  }
}

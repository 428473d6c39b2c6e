package io.wadi.cli;

import io.wadi.camel.CommitEndpoint;
import io.wadi.sql.Database;
import org.apache.camel.impl.DefaultCamelContext;
import picocli.CommandLine.Option;

/** How to log in to a database, beyond what its URL says. */
final class DatabaseOptions {
  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "The database login, unless the URL has it.")
  private String user = "";

  @Option(
      names = "--password",
      paramLabel = "TEXT",
      description = "Its password; best given as {{env:NAME}}.")
  private String password = "";

  @Option(names = "--entra", description = "Logs in to the database with Entra ID.")
  private boolean entra;

  /** H2 would make an empty database at a mistyped path. */
  CommitEndpoint existing(String url) {
    return endpoint(url.matches("(?i)jdbc:h2:(?!.*IFEXISTS).*") ? url + ";IFEXISTS=TRUE" : url);
  }

  /** The caller closes it. */
  Database open(String url) {
    CommitEndpoint commit = existing(url);
    commit.setCamelContext(new DefaultCamelContext());
    return commit.openDatabase();
  }

  CommitEndpoint endpoint(String url) {
    CommitEndpoint commit = new CommitEndpoint("database");
    commit.setUrl(url);
    commit.setUser(user);
    commit.setPassword(password);
    commit.setAuthentication(entra ? "entra" : "password");
    return commit;
  }
}

package io.wadi.cli;

import io.wadi.camel.Connections;
import io.wadi.camel.LoginOptions;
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
  static String existing(String url) {
    return url.matches("(?i)jdbc:h2:(?!.*IFEXISTS).*") ? url + ";IFEXISTS=TRUE" : url;
  }

  /** The caller closes it. */
  Database open(String url) {
    return new Connections(new DefaultCamelContext())
        .database(existing(url), user, password, authentication());
  }

  void applyTo(LoginOptions login) {
    login.setUser(user);
    login.setPassword(password);
    login.setAuthentication(authentication());
  }

  private String authentication() {
    return entra ? "entra" : "password";
  }
}

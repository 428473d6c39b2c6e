package io.wadi.camel;

import io.wadi.job.Options;
import io.wadi.sql.Database;
import io.wadi.sql.DatabaseSettings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;

/** Writes staged rows, dead letters, positions and query state in one transaction. */
@UriEndpoint(
    scheme = "wadi-commit",
    title = "Wadi Commit",
    syntax = "wadi-commit:name",
    producerOnly = true)
public final class CommitEndpoint extends StepEndpoint {
  private enum Authentication {
    PASSWORD,
    ENTRA
  }

  /** The JDBC URL of a SQL Server, Azure SQL, PostgreSQL or H2 database. */
  @UriParam(secret = true)
  @Metadata(required = true)
  private String url = "";

  /** The login, unless the URL has it. */
  @UriParam private String user = "";

  /** The password, unless the URL has it. */
  @UriParam(secret = true)
  private String password = "";

  /** With entra, logs in by an Entra ID token in place of a password. */
  @UriParam(defaultValue = "password", enums = "password,entra")
  private String authentication = "password";

  /** How long a frozen or cut-off instance keeps the job before a standby takes over. */
  @UriParam(defaultValue = "10s")
  private String lease = "10s";

  /** How long dead letters are kept. With a time such as 90d, older ones go even if unreplayed. */
  @UriParam(defaultValue = "forever")
  private String deadLetterRetention = "forever";

  public CommitEndpoint(String name) {
    super("wadi-commit", name);
  }

  /** One step for each database that the routes commit to. */
  public static List<CommitEndpoint> distinctIn(List<Route> routes) {
    Map<List<String>, CommitEndpoint> steps = new LinkedHashMap<>();
    for (Route route : routes) {
      // The login chooses the schema, and so Wadi's tables.
      StreamParts.steps(route, CommitEndpoint.class)
          .forEach(step -> steps.putIfAbsent(List.of(step.url, step.user), step));
    }
    return List.copyOf(steps.values());
  }

  /** The caller closes it. */
  public Database openDatabase() {
    profile().checkDatabase(url);
    boolean entra =
        Options.choice("authentication", authentication, Authentication.class)
            == Authentication.ENTRA;
    return new Database(
        new DatabaseSettings(
            url,
            user.isEmpty() ? null : user,
            password.isEmpty() ? null : password,
            entra ? this::entraCredential : null),
        letterRetention());
  }

  Optional<Duration> letterRetention() {
    return deadLetterRetention.equalsIgnoreCase("forever")
        ? Optional.empty()
        : Optional.of(Options.duration("deadLetterRetention", deadLetterRetention));
  }

  Duration lease() {
    return Options.duration("lease", lease);
  }

  @Override
  void apply(Exchange exchange) {
    Batches.require(exchange).commit();
  }

  public void setUrl(String url) {
    this.url = url.strip();
  }

  public void setUser(String user) {
    this.user = user;
  }

  public void setPassword(String password) {
    this.password = password;
  }

  public void setAuthentication(String authentication) {
    this.authentication = authentication;
  }

  public void setDeadLetterRetention(String deadLetterRetention) {
    this.deadLetterRetention = deadLetterRetention;
  }

  public void setLease(String lease) {
    this.lease = lease;
  }
}

package io.wadi.sql;

import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import io.wadi.event.OperatorException;
import io.wadi.event.OutageException;
import io.wadi.event.WadiException;
import io.wadi.sql.dialect.Dialect;
import io.wadi.sql.dialect.Fault;
import io.wadi.sql.dialect.Session;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens connections, and turns their errors into failures that hold no secrets. */
final class Connector implements AutoCloseable {
  private static final String LOGIN_REFUSED = "28000";
  private static final int VALIDATION_SECONDS = 5;

  private final DatabaseSettings settings;
  private final Dialect dialect;

  /** Kept between short pieces of work, which also keeps an embedded database open. */
  private final AtomicReference<@Nullable Session> spare = new AtomicReference<>();

  private @Nullable TokenCredential credential;
  private volatile boolean closed;

  interface Work<T> {
    T run(Session session) throws SQLException;
  }

  interface SetUp {
    void apply(Session session) throws SQLException;
  }

  Connector(DatabaseSettings settings) {
    this.settings = settings;
    this.dialect = Dialect.of(settings.url(), settings.entra() != null);
  }

  Dialect dialect() {
    return dialect;
  }

  /** Runs short work on a connection that commits each statement, and must be left so. */
  <T> T call(Work<T> work) {
    Session session = spare.getAndSet(null);
    try {
      if (session != null && !session.connection().isValid(VALIDATION_SECONDS)) {
        session.close();
        session = null;
      }
      if (session == null) {
        session = open();
      }
      T result = work.run(session);
      session = closed ? session : spare.getAndSet(session);
      return result;
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      if (session != null) {
        session.close();
      }
    }
  }

  Session open() throws SQLException {
    return open(true);
  }

  Session open(boolean forJobs) throws SQLException {
    return open(
        session -> {
          dialect.prepare(session);
          dialect.useUtc(session);
          if (forJobs) {
            dialect.prepareForJobs(session);
          }
        });
  }

  Session open(SetUp setUp) throws SQLException {
    Session session = new Session(connect(), dialect);
    try {
      setUp.apply(session);
      return session;
    } catch (SQLException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** A driver's error may quote the URL, so only a cleaned copy of it is thrown. */
  private Connection connect() throws SQLException {
    Properties properties = properties();
    try {
      Connection connection = dialect.connect(settings.url(), properties);
      if (connection == null) {
        throw new SQLException("the driver cannot read the URL");
      }
      return connection;
    } catch (SQLException e) {
      String state = e.getSQLState();
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        state = cause instanceof CertificateException ? LOGIN_REFUSED : state;
      }
      String cause = e.getCause() == null ? "" : " (" + e.getCause() + ")";
      throw new SQLException(withoutSecrets(dialect.explain(e) + cause), state, e.getErrorCode());
    }
  }

  Properties properties() throws SQLException {
    Map<String, String> wanted = new HashMap<>(dialect.defaults());
    Supplier<TokenCredential> entra = settings.entra();
    String tokenProperty = entra == null ? "" : dialect.entraLogin().property();
    // A token names its user, unless it only stands in for the password.
    if (settings.user() != null && (entra == null || tokenProperty.equals("password"))) {
      wanted.put("user", settings.user());
    }
    if (entra != null) {
      wanted.put(tokenProperty, token(entra));
    } else if (settings.password() != null) {
      wanted.put("password", settings.password());
    }
    Map<String, String> given = dialect.options();
    wanted.keySet().removeIf(name -> given.containsKey(name.toLowerCase(Locale.ROOT)));
    Properties properties = new Properties();
    wanted.forEach(properties::setProperty);
    return properties;
  }

  private synchronized String token(Supplier<TokenCredential> entra) throws SQLException {
    try {
      if (credential == null) {
        credential = entra.get();
      }
      TokenRequestContext request =
          new TokenRequestContext().addScopes(dialect.entraLogin().scope());
      return credential.getTokenSync(request).getToken();
    } catch (RuntimeException e) {
      throw new SQLException("Entra ID gave no token: " + e.getMessage(), LOGIN_REFUSED, e);
    }
  }

  private String withoutSecrets(String message) {
    List<String> secrets = new ArrayList<>();
    dialect
        .options()
        .forEach(
            (name, value) -> {
              if (name.matches(".*(password|secret|token|pwd).*")) {
                secrets.add(value);
              }
            });
    if (settings.password() != null) {
      secrets.add(settings.password());
    }
    String clean = message.replace(settings.url(), dialect.name());
    for (String secret : secrets) {
      clean = secret.isEmpty() ? clean : clean.replace(secret, "***");
    }
    return clean;
  }

  WadiException failure(SQLException error) {
    String message = dialect.name() + ": " + dialect.explain(error);
    return dialect.classify(error) == Fault.OUTAGE
        ? new OutageException("DATABASE_UNAVAILABLE", message, error)
        : new OperatorException("DATABASE_REFUSED", message, error);
  }

  @Override
  public void close() {
    closed = true;
    Session session = spare.getAndSet(null);
    if (session != null) {
      session.close();
    }
  }
}

package io.wadi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import io.wadi.event.ConfigurationException;
import io.wadi.event.OperatorException;
import io.wadi.event.OutageException;
import io.wadi.event.WadiException;
import io.wadi.testing.Postgres;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

class DatabaseTest {
  /** Gives the scope that was asked for as the token. */
  private static final TokenCredential ECHO =
      request -> Mono.just(new AccessToken(request.getScopes().get(0), OffsetDateTime.MAX));

  private static Throwable failureAt(String url) {
    return catchThrowable(
        () -> {
          try (Database database = new Database(DatabaseSettings.of(url))) {
            assertThat(database.name()).doesNotContain("hunter2");
            database.definition("job");
          }
        });
  }

  private static Properties properties(String url, TokenCredential entra) throws SQLException {
    return new Connector(new DatabaseSettings(url, "me", "pw", entra == null ? null : () -> entra))
        .properties();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mysql://127.0.0.1:PORT/db?password=hunter2",
        "jdbc:postgresql://127.0.0.1:PORT/db?password=hunter2",
        "jdbc:postgresql://127.0.0.1:PORT/db?password=hunter2%",
        "jdbc:postgresql://127.0.0.1:x/db?password=hunter2",
        "jdbc:postgresql://me:hunter2@127.0.0.1:PORT/db",
        "jdbc:sqlserver://127.0.0.1:PORT;loginTimeout=1;password={a;hunter2}",
        "jdbc:sqlserver://127.0.0.1:PORT;password={hunter2",
        "jdbc:h2:mem:x;PASSWORD=hunter2;nonsense",
        "jdbc:h2:relative;PASSWORD=hunter2"
      })
  void failureToConnectNeverShowsThePassword(String url) {
    Throwable failure = failureAt(url.replace("PORT", "" + Postgres.freePort()));

    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(failure).isInstanceOf(WadiException.class);
    assertThat(trace.toString()).doesNotContain("hunter2");
    assertThat(new DatabaseSettings(url, "me", "hunter2", null).toString())
        .doesNotContain("hunter");
  }

  @Test
  void wrongUrlAbsentServerAndWrongLoginAreThreeKindsOfFailure() {
    String port = "127.0.0.1:" + Postgres.freePort();

    assertThat(failureAt("postgres://x")).isInstanceOf(ConfigurationException.class);
    assertThat(failureAt("jdbc:postgresql://" + port + "/db")).isInstanceOf(OutageException.class);
    assertThat(failureAt("jdbc:sqlserver://" + port + ";loginTimeout=1"))
        .isInstanceOf(OutageException.class);
    assertThat(failureAt(Server.POSTGRESQL.emptyDatabase() + "&user=nobody"))
        .isInstanceOf(OperatorException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://127.0.0.1:x/db",
        "postgresql://127.0.0.1:/db",
        "postgresql://[::1]:5432,127.0.0.1:65536/db",
        "postgresql://127.0.0.1/db?port=0",
        "sqlserver://127.0.0.1:1433x;databaseName=db",
        "sqlserver://127.0.0.1;portNumber=-1",
        "h2:tcp://127.0.0.1:99999999999/db"
      })
  void malformedPortIsAMistakeInTheSettings(String url) {
    assertThatThrownBy(() -> new Database(DatabaseSettings.of("jdbc:" + url)))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("from 1 to 65535");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://[::1],127.0.0.1:65535/a:b",
        "postgresql:a:b",
        "sqlserver://127.0.0.1\\instance:1433",
        "h2:tcp://127.0.0.1/C:/db",
        "h2:file://C:/db"
      })
  void otherColonsAreNotPorts(String url) {
    assertThat(new Database(DatabaseSettings.of("jdbc:" + url)).name()).endsWith(url);
  }

  @Test
  void sqlServerIsEncryptedAndVerifiedUnlessTheUrlSaysOtherwise() throws SQLException {
    assertThat(properties("jdbc:sqlserver://127.0.0.1;password={a;encrypt=false}", null))
        .containsEntry("encrypt", "true")
        .containsEntry("trustServerCertificate", "false")
        .containsKey("socketTimeout");
    assertThat(properties("jdbc:sqlserver://127.0.0.1; TrustServerCertificate=true", null))
        .doesNotContainKey("trustServerCertificate");
  }

  @Test
  void entraTokenReplacesThePasswordAndGoesOnlyToAVerifiedServer() throws SQLException {
    assertThat(properties("jdbc:sqlserver://127.0.0.1", ECHO))
        .containsEntry("accessToken", "https://database.windows.net/.default")
        .doesNotContainKeys("user", "password");
    assertThat(properties("jdbc:postgresql://127.0.0.1/db", ECHO))
        .containsEntry("user", "me")
        .containsEntry("password", "https://ossrdbms-aad.database.windows.net/.default")
        .containsEntry("sslmode", "verify-full");
  }

  @Test
  void poolConnectsToTheSameDatabase() throws SQLException {
    try (Database database = new Database(DatabaseSettings.of("jdbc:h2:mem:pooled"))) {
      database.claim(DatabaseFixture.request("")).orElseThrow();

      try (Connection connection = database.dataSource().getConnection()) {
        assertThat(connection.createStatement().executeQuery("SELECT * FROM wadi_jobs").next())
            .isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a.b.c", "[open", "a.", "\"\""})
  void malformedTableNameIsRefused(String name) {
    assertThatThrownBy(() -> TableSettings.of(name)).hasMessageStartingWith("BAD_TABLE_NAME");
  }
}

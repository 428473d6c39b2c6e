package io.wadi.camel;

import io.wadi.job.Options;
import io.wadi.sql.DatabaseSettings;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;

/** How to log in to a database, beyond what its URL says. */
@UriParams
public sealed class LoginOptions permits ReferenceOptions {
  private enum Authentication {
    PASSWORD,
    ENTRA
  }

  /** The database login, unless the JDBC URL has it. */
  @UriParam private String user = "";

  /** Its password, unless the JDBC URL has it. */
  @UriParam(secret = true)
  private String password = "";

  /** With entra, logs in by an Entra ID token in place of a password. */
  @UriParam(defaultValue = "password", enums = "password,entra")
  private String authentication = "password";

  final DatabaseSettings at(String url, Surroundings surroundings) {
    surroundings.profile().checkDatabase(url);
    boolean entra =
        Options.choice("authentication", authentication, Authentication.class)
            == Authentication.ENTRA;
    return new DatabaseSettings(
        url.strip(),
        user.isEmpty() ? null : user,
        password.isEmpty() ? null : password,
        entra ? surroundings::entraCredential : null);
  }

  final String user() {
    return user;
  }

  public final void setUser(String user) {
    this.user = user;
  }

  public final void setPassword(String password) {
    this.password = password;
  }

  public final void setAuthentication(String authentication) {
    this.authentication = authentication;
  }
}

package io.wadi.camel;

import io.wadi.event.ConfigurationException;
import io.wadi.event.decode.Encoding;
import io.wadi.job.Preview;
import io.wadi.sql.Database;
import io.wadi.store.Store;
import org.apache.camel.CamelContext;

/**
 * Reaches what no route names yet, with the folder, placeholders and credential that a route would
 * have. What is empty takes the option's default.
 */
public record Connections(CamelContext context) {
  public Preview preview(String address, String consumerGroup) {
    return Preview.of(
        new Surroundings(context).sources(),
        resolve("address", address).strip(),
        consumerGroup.isEmpty()
            ? new InputOptions().consumerGroup()
            : resolve("group", consumerGroup),
        Encoding.AUTO);
  }

  /** The caller closes it. */
  public Database database(String url, String user, String password, String authentication) {
    LoginOptions login = new LoginOptions();
    login.setUser(resolve("user", user));
    login.setPassword(resolve("password", password));
    if (!authentication.isEmpty()) {
      login.setAuthentication(authentication);
    }
    return new Database(login.at(resolve("URL", url), new Surroundings(context)));
  }

  public Store store(String address) {
    return new Surroundings(context).store(address);
  }

  private String resolve(String what, String text) {
    try {
      return context.resolvePropertyPlaceholders(text);
    } catch (IllegalArgumentException e) {
      // Camel's message would quote the text.
      throw new ConfigurationException(
          "BAD_PLACEHOLDER", "the " + what + " holds {{, but not as a known {{property}}");
    }
  }
}

package io.wadi.camel;

import io.wadi.event.ConfigurationException;
import io.wadi.job.Options;
import io.wadi.source.Sources;
import io.wadi.store.Store;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.camel.CamelContext;

/**
 * Whether the stand-ins that a new project runs on are allowed. In production a setting that was
 * forgotten must stop the start, rather than put invented rows in a table or real ones on a disk
 * that goes with its container.
 */
enum Profile {
  DEVELOPMENT,
  PRODUCTION;

  private static final String PROPERTY = "wadi.profile";

  static Profile of(CamelContext context) {
    return context
        .getPropertiesComponent()
        .resolveProperty(PROPERTY)
        .map(name -> Options.choice(PROPERTY, name.strip(), Profile.class))
        .orElse(DEVELOPMENT);
  }

  void checkSource(String address) {
    refuseIf(Sources.isSimulated(address), "simulated devices", "a hub, a topic or files");
  }

  void checkDatabase(String url) {
    refuseIf(
        url.strip().toLowerCase(Locale.ROOT).startsWith("jdbc:h2:"),
        "the embedded database",
        "a SQL Server or PostgreSQL URL");
  }

  void checkStore(Store store, Path project) {
    Path data = project.resolve("data").toAbsolutePath().normalize();
    refuseIf(
        this == PRODUCTION && store.localPath("any").filter(in -> in.startsWith(data)).isPresent(),
        "the project's own data folder as a store",
        "a storage address, or a folder on a volume that lasts");
  }

  private void refuseIf(boolean isStandIn, String what, String instead) {
    if (this == PRODUCTION && isStandIn) {
      throw new ConfigurationException(
          "NOT_FOR_PRODUCTION",
          PROPERTY + " is production, which does not allow " + what + "; give " + instead);
    }
  }
}

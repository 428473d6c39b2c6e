package io.wadi.asa;

import io.wadi.asa.AsaJob.Port;
import io.wadi.event.Shape;
import io.wadi.job.Settings;
import java.util.LinkedHashMap;
import java.util.Map;

/** Says where a job's hubs and databases are, with a variable in place of each secret. */
record Addresses(Draft draft) {
  static boolean usesEntra(Port port) {
    return Shape.fold(port.properties().text("AuthenticationMode"))
        .matches("msi|usertoken|.*identity.*");
  }

  String stream(Port input) {
    String alias = input.alias();
    return switch (input.service()) {
      case EVENT_HUB ->
          usesEntra(input)
              ? "sb://" + namespace(input) + "/" + hub(input)
              : connectionString(input);
      case IOT_HUB ->
          draft.variable(
              alias,
              "connection",
              "the Event Hubs-compatible connection string of the IoT hub behind '" + alias + "'");
      default -> {
        draft.remarks.add(
            "the input '"
                + alias
                + "' is "
                + input.type()
                + ", which Wadi cannot read as a stream; give it a hub or a folder");
        yield draft.variable(alias, "source", "a hub or folder in place of '" + alias + "'");
      }
    };
  }

  String connectionString(Port port) {
    return "Endpoint=sb://%s/;SharedAccessKeyName=%s;SharedAccessKey=%s;EntityPath=%s"
        .formatted(
            namespace(port),
            draft.known(port.properties().text("SharedAccessPolicyName"), port.alias(), "policy"),
            draft.variable(port.alias(), "key", "the shared access key of '" + port.alias() + "'"),
            hub(port));
  }

  /** The options of a step that logs in to the port's database, the URL under the given name. */
  Map<String, Object> database(Port port, String urlOption) {
    Settings properties = port.properties();
    String alias = port.alias();
    String server =
        draft.known(
            properties.text("Server").replaceFirst("^tcp:", "").replace(',', ':'), alias, "server");
    String database = draft.known(properties.text("Database"), alias, "database");
    Map<String, Object> options = new LinkedHashMap<>();
    options.put(
        urlOption,
        draft.property(
            alias,
            "url",
            "jdbc:sqlserver://"
                + withDomain(server, "database.windows.net")
                + ";databaseName="
                + database));
    if (usesEntra(port)) {
      options.put("authentication", "entra");
    } else {
      options.put(
          "user",
          draft.property(alias, "user", draft.known(properties.text("User"), alias, "login")));
      options.put("password", draft.password(alias));
    }
    return options;
  }

  /** The options of reference data in Blob Storage. */
  Map<String, Object> blob(Port input) {
    Settings properties = input.properties();
    String alias = input.alias();
    String account =
        draft.known(
            properties.list("StorageAccounts").stream()
                .map(entry -> entry.text("AccountName"))
                .findFirst()
                .orElse(""),
            alias,
            "account");
    String container = draft.known(properties.text("Container"), alias, "container");
    Map<String, Object> options = new LinkedHashMap<>();
    options.put(
        "address",
        draft.property(
            alias,
            "address",
            usesEntra(input)
                ? "https://" + account + ".blob.core.windows.net/" + container
                : "AccountName="
                    + account
                    + ";AccountKey="
                    + draft.variable(alias, "key", "the storage key of '" + alias + "'")
                    + ";Container="
                    + container));
    options.put("path", draft.known(properties.text("PathPattern"), alias, "path"));
    // Azure's portal writes years and days in capitals.
    options.put("dateFormat", properties.text("DateFormat").replace('Y', 'y').replace('D', 'd'));
    options.put("timeFormat", properties.text("TimeFormat"));
    return options;
  }

  String namespace(Port port) {
    return withDomain(
        draft.known(port.properties().text("ServiceBusNamespace"), port.alias(), "namespace"),
        "servicebus.windows.net");
  }

  String hub(Port port) {
    return draft.known(port.properties().text("EventHubName"), port.alias(), "hub");
  }

  private static String withDomain(String host, String domain) {
    return host.contains(".") ? host : host.replaceFirst("(:\\d+)?$", "." + domain + "$1");
  }
}

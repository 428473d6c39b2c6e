package io.wadi.asa;

import static io.wadi.asa.Yaml.map;
import static io.wadi.asa.Yaml.to;

import io.wadi.asa.AsaJob.Port;
import io.wadi.asa.AsaJob.Service;
import io.wadi.event.Shape;
import io.wadi.job.PlainName;
import io.wadi.job.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A job's outputs as steps of a route. The first SQL output's database takes the commit. */
final class OutputSteps {
  private final AsaJob job;
  private final Draft draft;
  private final Addresses addresses;

  /** Folded, and without their schemas. */
  private final Set<String> tables = new HashSet<>();

  OutputSteps(AsaJob job, Draft draft) {
    this.job = job;
    this.draft = draft;
    this.addresses = new Addresses(draft);
  }

  List<Object> of(List<Port> outputs) {
    Port home =
        outputs.stream().filter(output -> output.service() == Service.SQL).findFirst().orElse(null);
    for (Port output : job.outputs()) {
      tables.add(Shape.fold(output.properties().text("Table")).replaceAll(".*\\.|[\\[\\]\"]", ""));
    }
    List<Object> steps = new ArrayList<>();
    for (Port output : outputs) {
      if (output.service() == Service.EVENT_HUB) {
        steps.addAll(hubSteps(output));
      } else if (home != null && isSameDatabase(output, home)) {
        remarkIfAssumed(output, home);
        steps.add(tableStep(output));
      } else {
        steps.add(substituteStep(output));
      }
    }
    steps.add(
        to(
            "wadi-commit:warehouse",
            home == null ? embeddedDatabase() : addresses.database(home, "url")));
    return steps;
  }

  private Map<String, Object> embeddedDatabase() {
    String alias = "embedded database";
    draft.remarks.add(
        "the job has no SQL output, so its checkpoint goes to an embedded database; set %s.url to a server's"
            .formatted(draft.safe(alias)));
    return map(
        "url", draft.property(alias, "url", "jdbc:h2:{{wadi.dir}}/data/wadi;AUTO_SERVER=TRUE"));
  }

  private static boolean isSameDatabase(Port one, Port other) {
    return one.service() == Service.SQL
        && List.of("Server", "Database").stream()
            .allMatch(
                name ->
                    one.properties().text(name).equalsIgnoreCase(other.properties().text(name)));
  }

  /** Two values that are not known look alike, and need not be. */
  private void remarkIfAssumed(Port output, Port home) {
    Settings properties = output.properties();
    if (!output.equals(home)
        && (properties.text("Server").isEmpty() || properties.text("Database").isEmpty())) {
      draft.remarks.add(
          "the output '%s' is taken to be in the database of '%s', since the addresses are not known"
              .formatted(output.alias(), home.alias()));
    }
  }

  private Object tableStep(Port output) {
    Settings properties = output.properties();
    return to(
        "wadi-table:" + draft.known(properties.text("Table"), output.alias(), "table"),
        map(
            "output",
            output.alias(),
            "create",
            false,
            "onError",
            job.settings().text("OutputErrorPolicy").equalsIgnoreCase("drop") ? "drop" : "retry",
            "onDuplicate",
            "skip",
            "maxBatchCount",
            Yaml.wholeNumber(properties.text("MaxBatchCount"))));
  }

  private Object substituteStep(Port output) {
    String plain = draft.safe(output.alias()).replace('-', '_');
    String table = PlainName.firstFree(plain, free -> tables.add(Shape.fold(free)));
    String why =
        output.service() == Service.SQL
            ? "is in a second database, and a job commits to one"
            : "is " + output.type() + ", which is not carried over";
    draft.remarks.add(
        "the output '"
            + output.alias()
            + "' "
            + why
            + "; its rows go to a new table "
            + table
            + " until you change that step");
    return to("wadi-table:" + table, map("output", output.alias()));
  }

  private List<Object> hubSteps(Port output) {
    if (!Set.of("", "json").contains(Shape.fold(output.format()))) {
      draft.remarks.add(
          "the output '" + output.alias() + "' is written as JSON, not as " + output.format());
    }
    if (!output.properties().list("PropertyColumns").isEmpty()) {
      draft.remarks.add(
          "the property columns of the output '" + output.alias() + "' stay in the body only");
    }
    List<Object> each = new ArrayList<>();
    String key = output.properties().text("PartitionKey");
    if (key.matches("[\\w -]+")) {
      each.add(
          map(
              "setHeader",
              map("name", "CamelAzureEventHubsPartitionKey", "simple", "${body[" + key + "]}")));
    } else if (!key.isEmpty()) {
      draft.remarks.add(
          "the partition key '%s' of the output '%s' is no plain column; set the header CamelAzureEventHubsPartitionKey in the route"
              .formatted(key, output.alias()));
    }
    each.add(map("marshal", map("json", map("library", "Jackson"))));
    each.add(
        Addresses.usesEntra(output)
            ? to(
                "azure-eventhubs:"
                    + addresses.namespace(output).replace(".servicebus.windows.net", "")
                    + "/"
                    + addresses.hub(output),
                map("credentialType", "AZURE_IDENTITY"))
            : to(
                "azure-eventhubs",
                map(
                    "connectionString",
                    draft.property(
                        output.alias(), "address", addresses.connectionString(output)))));
    return List.of(
        map("to", "wadi-output:" + output.alias()),
        map("split", map("simple", "${body}", "stopOnException", true, "steps", each)));
  }
}

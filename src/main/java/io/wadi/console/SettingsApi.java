package io.wadi.console;

import io.wadi.camel.StreamParts;
import io.wadi.console.edit.Draft;
import io.wadi.console.edit.RouteText;
import io.wadi.event.ConfigurationException;
import io.wadi.event.decode.Encoding;
import io.wadi.job.JobDefinition;
import io.wadi.job.Options;
import io.wadi.job.Secrets;
import io.wadi.job.Settings;
import io.wadi.job.Target;
import io.wadi.sql.Database;
import io.wadi.sql.TableSettings;
import io.wadi.sql.column.Column;
import java.util.List;
import java.util.stream.Collectors;

/** Makes a job from the New job form, and changes one from the Settings form. */
record SettingsApi(Workspace workspace) {
  private static final String OUTPUT = "output";
  private static final String ROUTE =
      """
      - route:
          id: %1$s
          autoStartup: false%3$s
          from:
            uri: wadi-source:%2$s
            steps:
              - aggregate: # merges what arrived during the last commit
                  aggregationStrategy: "#class:io.wadi.camel.MergeBatches"
                  correlationExpression:
                    header: CamelWadiLane
                  completionSize: 8
                  steps:
                    - to:
                        uri: wadi-query:routes/%1$s.asaql
                    - to:
                        uri: wadi-table:output
                        parameters:
                          output: output
                    - to:
                        uri: wadi-commit:database
      """;

  /** A table step, by the names of its options. */
  record TableForm(
      String output, String table, boolean create, String index, String indexColumns, String key) {
    static TableForm of(Target target) {
      TableSettings table = target.table();
      return new TableForm(
          target.output(),
          table.table(),
          table.create(),
          Options.spell(table.index()),
          String.join(", ", table.indexColumns()),
          String.join(", ", table.key()));
    }
  }

  /** The input and the database are only described, with no secret. */
  record JobForm(
      String version,
      String input,
      String database,
      String format,
      String compression,
      String delimiter,
      List<TableForm> tables) {}

  void addTo(Api api) {
    api.post("jobs", call -> create(call.body()));
    api.get("jobs/:job/settings", call -> read(call.job()));
    api.put("jobs/:job/settings", call -> change(call.job(), call.body()));
  }

  private Object create(Settings form) {
    String id = name("the job's name", form.text("name"));
    String alias = name("the input's alias", form.text("alias"));
    if (workspace.reloader().routes().stream().anyMatch(route -> route.id().equalsIgnoreCase(id))) {
      throw new ConfigurationException("JOB_EXISTS", "a job is named '" + id + "' already");
    }
    String query = starterQuery(alias, form);
    workspace.change(
        draft -> {
          boolean retries = draft.text("routes/retries.camel.yaml").contains("id: retries");
          RouteText route = new RouteText(draft, "routes/" + id + ".camel.yaml", id);
          draft.create("routes/" + id + ".asaql", query);
          draft.create(
              route.file(),
              ROUTE.formatted(id, alias, retries ? "\n    routeConfigurationId: retries" : ""));
          setInput(route, form.get("input"));
          setDatabase(route, form.get("database"));
          setTable(
              route.step(RouteText.TABLE),
              TableForm.of(new Target(OUTPUT, TableSettings.of(OUTPUT))),
              form.get("table"));
        });
    return Api.DONE;
  }

  /** An existing table refuses fields that it has no column for, so its columns are named. */
  private String starterQuery(String alias, Settings form) {
    String columns = "*";
    Settings table = form.get("table");
    if (!Boolean.parseBoolean(table.text("create"))) {
      try (Database database = DatabaseApi.open(workspace, form.get("database"))) {
        columns =
            database
                .columns(table.text("table"))
                .orElseThrow(
                    () ->
                        new ConfigurationException(
                            "UNKNOWN_TABLE",
                            "there is no table " + table.text("table") + " that the login may see"))
                .stream()
                .filter(Column::isWritable)
                .map(column -> "[" + column.name().replace("]", "]]") + "]")
                .collect(Collectors.joining(",\n    "));
      }
    }
    return "SELECT\n    %s\nINTO\n    [%s]\nFROM\n    [%s]\n".formatted(columns, OUTPUT, alias);
  }

  private JobForm read(String id) {
    StreamParts job = workspace.stream(id);
    JobDefinition definition = job.definition();
    Encoding encoding = definition.encodings().values().iterator().next();
    RouteText route = workspace.routeText(id);
    try (Database database = job.openDatabase()) {
      return new JobForm(
          workspace.versionOf(route.draft().text(route.file())),
          job.sourceName(),
          database.name(),
          Options.spell(encoding.format()),
          Options.spell(encoding.compression()),
          encoding.delimiter() == null ? "" : encoding.delimiter().toString().replace("\t", "tab"),
          definition.targets().stream().map(TableForm::of).toList());
    }
  }

  private Object change(String id, Settings form) {
    workspace.change(
        draft -> {
          RouteText route = workspace.routeText(draft, id);
          workspace.requireUnchanged(draft, route.file(), form.text("version"));
          JobForm now = read(id);
          if (form.node().has("input")) {
            setInput(route, form.get("input"));
          }
          if (form.node().has("database")) {
            setDatabase(route, form.get("database"));
          }
          RouteText.Step source = route.step(RouteText.SOURCE);
          setIfChanged(source, "format", now.format(), form.text("format"));
          setIfChanged(source, "compression", now.compression(), form.text("compression"));
          setIfChanged(source, "delimiter", now.delimiter(), form.text("delimiter"));
          List<Settings> tables = form.list("tables");
          for (int i = 0; i < Math.min(tables.size(), now.tables().size()); i++) {
            setTable(route.step(RouteText.TABLE, i), now.tables().get(i), tables.get(i));
          }
        });
    return Api.DONE;
  }

  private static void setInput(RouteText route, Settings input) {
    RouteText.Step step = route.step(RouteText.SOURCE);
    setByProperty(route, step, "address", "source", input.text("address").strip());
    setByProperty(route, step, "consumerGroup", "consumerGroup", input.text("consumerGroup"));
  }

  private static void setDatabase(RouteText route, Settings database) {
    RouteText.Step step = route.step(RouteText.COMMIT);
    for (String option : List.of("url", "user", "password", "authentication")) {
      setByProperty(route, step, option, option, database.text(option));
    }
  }

  /** The job gets properties of its own, since those that it had may be other jobs' too. */
  private static void setByProperty(
      RouteText route, RouteText.Step step, String option, String name, String value) {
    Draft draft = route.draft();
    String key = route.id().replaceAll("[^\\w.-]", "_") + "." + name;
    if (value.isEmpty()) {
      step.set(option, null);
      draft.removeProperty(key);
    } else {
      // Unlike a placeholder, this form takes a value with any character.
      step.set(option, "#property:" + key);
      draft.setProperty(key, value, option.equals("password") || holdsSecret(value));
    }
  }

  /** By its name, before the host of a URL, or in Kafka's login configuration. */
  private static boolean holdsSecret(String address) {
    return !Secrets.hide(address).equals(address) || address.matches("(?s).*//.*(@|jaas).*");
  }

  private static void setTable(RouteText.Step step, TableForm now, Settings form) {
    if (!now.table().equals(form.text("table"))) {
      step.rename(form.text("table"));
    }
    String index = form.text("index").isEmpty() ? "none" : form.text("index");
    setIfChanged(step, "create", String.valueOf(now.create()), form.text("create"));
    setIfChanged(step, "key", now.key(), form.text("key"));
    setIfChanged(step, "index", now.index(), index);
    setIfChanged(step, "indexColumns", now.indexColumns(), form.text("indexColumns"));
  }

  /** Only what differs is written, so that a placeholder or a default stays one. */
  private static void setIfChanged(RouteText.Step step, String option, String now, String wanted) {
    if (!wanted.equals(now)) {
      step.setText(option, wanted);
    }
  }

  private static String name(String what, String text) {
    if (!text.matches("[A-Za-z][\\w-]{0,59}")) {
      throw new ConfigurationException(
          "BAD_NAME", what + " starts with a letter, and has up to 60 letters, digits, - and _");
    }
    return text;
  }
}

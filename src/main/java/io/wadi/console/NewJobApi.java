package io.wadi.console;

import io.wadi.console.edit.RouteText;
import io.wadi.event.ConfigurationException;
import io.wadi.job.Settings;
import io.wadi.job.Target;
import io.wadi.sql.Database;
import io.wadi.sql.TableSettings;
import io.wadi.sql.column.Column;
import java.util.stream.Collectors;

/** Makes a stopped job, its route and a first query, from the New job form. */
record NewJobApi(Workspace workspace) {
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

  void addTo(Api api) {
    api.post("jobs", call -> create(call.body()));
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
          ConnectionForms.setInput(route, form.get("input"));
          ConnectionForms.setDatabase(route, form.get("database"));
          TableForm.of(new Target(OUTPUT, TableSettings.of(OUTPUT)))
              .changeTo(form.get("table"), route.step(RouteText.TABLE));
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
                .map(column -> DatabaseApi.bracketed(column.name()))
                .collect(Collectors.joining(",\n    "));
      }
    }
    return "SELECT\n    %s\nINTO\n    [%s]\nFROM\n    [%s]\n".formatted(columns, OUTPUT, alias);
  }

  private static String name(String what, String text) {
    if (!text.matches("[A-Za-z][\\w-]{0,59}")) {
      throw new ConfigurationException(
          "BAD_NAME", what + " starts with a letter, and has up to 60 letters, digits, - and _");
    }
    return text;
  }
}

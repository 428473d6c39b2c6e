package io.wadi.console;

import io.wadi.camel.StreamParts;
import io.wadi.console.edit.RouteText;
import io.wadi.event.decode.Encoding;
import io.wadi.job.JobDefinition;
import io.wadi.job.Options;
import io.wadi.job.Settings;
import io.wadi.sql.Database;
import java.util.List;

/** Shows a job in the Settings form, and changes it from there. */
record SettingsApi(Workspace workspace) {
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
    api.get("jobs/:job/settings", call -> read(call.job()));
    api.put("jobs/:job/settings", call -> change(call.job(), call.body()));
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
            ConnectionForms.setInput(route, form.get("input"));
          }
          if (form.node().has("database")) {
            ConnectionForms.setDatabase(route, form.get("database"));
          }
          RouteText.Step source = route.step(RouteText.SOURCE);
          source.change("format", now.format(), form.text("format"));
          source.change("compression", now.compression(), form.text("compression"));
          source.change("delimiter", now.delimiter(), form.text("delimiter"));
          List<Settings> tables = form.list("tables");
          for (int i = 0; i < Math.min(tables.size(), now.tables().size()); i++) {
            now.tables().get(i).changeTo(tables.get(i), route.step(RouteText.TABLE, i));
          }
        });
    return Api.DONE;
  }
}

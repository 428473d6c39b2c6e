package io.wadi.console;

import io.wadi.camel.Jobs;
import io.wadi.camel.StreamParts;
import io.wadi.camel.reload.Problem;
import io.wadi.console.edit.RouteText;
import io.wadi.event.ConfigurationException;
import io.wadi.job.Options;
import io.wadi.job.Settings;
import io.wadi.job.Target;
import io.wadi.source.Start;
import io.wadi.sql.Database;
import io.wadi.sql.TableSettings;
import java.util.List;
import java.util.function.Function;

/** Start, stop and Run now. A stopped job is one whose file says {@code autoStartup: false}. */
record ControlApi(Workspace workspace) {
  /** The settings of tables are empty where the tables differ. */
  record StartOptions(
      boolean hasRun,
      String start,
      String queryFile,
      String parallelism,
      int cores,
      boolean perPartition,
      String onError,
      String maxBatchCount) {}

  void addTo(Api api) {
    api.get("jobs/:job/start", call -> options(call.job()));
    api.post("jobs/:job/start", call -> start(call.job(), call.body()));
    api.post("jobs/:job/stop", call -> stop(call.job()));
    api.post("jobs/:job/run", call -> runNow(call.job()));
  }

  private StartOptions options(String id) {
    StreamParts job = workspace.stream(id);
    RouteText.Step source = workspace.routeText(id).step(RouteText.SOURCE);
    try (Database database = job.openDatabase()) {
      return new StartOptions(
          database.definition(job.name()).isPresent(),
          describe(job.firstStart()),
          job.queryFile().map(workspace.folder()::nameOf).orElse(""),
          source.option("parallelism").orElse(""),
          Runtime.getRuntime().availableProcessors(),
          job.hasWriterPerPartition(),
          common(job, table -> Options.spell(table.onError())),
          common(job, table -> String.valueOf(table.maxBatchCount())));
    }
  }

  private Object start(String id, Settings chosen) {
    List<Problem> problems = workspace.routeFile(id).problems();
    if (problems.stream().anyMatch(problem -> !problem.external())) {
      throw new ConfigurationException(Workspace.report(problems));
    }
    workspace.change(
        draft -> {
          RouteText route = workspace.routeText(draft, id);
          if (!chosen.text("from").isEmpty()) {
            if (!workspace.routeFile(id).stopped()) {
              throw new ConfigurationException(
                  "ALREADY_STARTED", id + " is running; stop it first");
            }
            choosePosition(route, chosen.text("from"));
            applyOptions(route, chosen);
          }
          route.setStopped(false);
        });
    return Api.DONE;
  }

  /** A position is stored under the job's name, so another start takes a new name. */
  private void choosePosition(RouteText route, String from) {
    if (from.equals("resume")) {
      return;
    }
    StreamParts job = workspace.stream(route.id());
    RouteText.Step source = route.step(RouteText.SOURCE);
    source.setText("start", from.equals("oldest") ? "" : from);
    try (Database database = job.openDatabase()) {
      if (database.definition(job.name()).isPresent()) {
        source.setText("job", JobNames.of(workspace, route.id()).firstUnused(database));
      }
    }
  }

  private void applyOptions(RouteText route, Settings chosen) {
    StreamParts job = workspace.stream(route.id());
    RouteText.Step source = route.step(RouteText.SOURCE);
    String parallelism = chosen.text("parallelism");
    if (!parallelism.isEmpty() || source.option("parallelism").orElse("").matches("\\d+")) {
      source.setText("parallelism", parallelism);
    }
    boolean perPartition = Boolean.parseBoolean(chosen.text("perPartition"));
    if (perPartition != job.hasWriterPerPartition()) {
      source.setText("writers", perPartition ? "per-partition" : "");
      route.setOnAggregate("parallelProcessing", "true");
    }
    List<Target> targets = job.definition().targets();
    for (int i = 0; i < targets.size(); i++) {
      TableSettings table = targets.get(i).table();
      RouteText.Step step = route.step(RouteText.TABLE, i);
      setIfGiven(step, chosen, "onError", Options.spell(table.onError()));
      setIfGiven(step, chosen, "maxBatchCount", String.valueOf(table.maxBatchCount()));
    }
  }

  private Object stop(String id) {
    workspace.save(draft -> workspace.routeText(draft, id).setStopped(true));
    return Api.DONE;
  }

  private Object runNow(String id) {
    List<Jobs.Scheduled> tasks = Jobs.tasks(workspace.route(id));
    if (tasks.isEmpty() || workspace.routeFile(id).stopped()) {
      throw new ConfigurationException("NOT_SCHEDULED", id + " is stopped, or has no runs");
    }
    tasks.get(0).runNow();
    return Api.DONE;
  }

  private static String describe(Start start) {
    if (start instanceof Start.At at) {
      return at.time().toString();
    }
    return start instanceof Start.Now ? "now" : "oldest";
  }

  private static void setIfGiven(RouteText.Step step, Settings chosen, String option, String now) {
    if (!chosen.text(option).isEmpty()) {
      step.change(option, now, chosen.text(option));
    }
  }

  private static String common(StreamParts job, Function<TableSettings, String> setting) {
    List<String> values =
        job.definition().targets().stream().map(Target::table).map(setting).distinct().toList();
    return values.size() == 1 ? values.get(0) : "";
  }
}

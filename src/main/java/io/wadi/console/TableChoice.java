package io.wadi.console;

import io.wadi.camel.StreamParts;
import io.wadi.console.edit.RouteText;
import io.wadi.event.Shape;
import io.wadi.job.PlainName;
import io.wadi.job.Plan;
import io.wadi.job.Target;
import io.wadi.saql.Query;
import io.wadi.sql.TableSettings;
import io.wadi.sql.dialect.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which table takes each output of an edited query. A table keeps its output. If that has gone, it
 * was renamed to the only new one, or to the one of the table's name; any other new output gets a
 * table of its own.
 */
final class TableChoice {
  private final List<Target> before;
  private final List<Target> orphans = new ArrayList<>();
  private final Map<String, Target> renamed = new HashMap<>();
  private final Map<String, String> newTables = new LinkedHashMap<>();

  TableChoice(StreamParts job, Query edited) {
    List<String> added;
    try (Plan plan = job.plan()) {
      before = plan.definition().targets();
      added =
          edited.outputs().stream()
              .map(Query.Output::name)
              .filter(name -> !plan.outputNames().contains(Shape.fold(name)))
              .toList();
    }
    before.stream()
        .filter(target -> !Plan.outputNames(edited).contains(target.output()))
        .forEach(orphans::add);
    Set<String> taken = new HashSet<>(before.stream().map(TableChoice::foldedTable).toList());
    for (String output : added) {
      String table = output.replaceAll("[^\\p{L}\\p{N}]", "_");
      Optional<Target> earlier =
          added.size() == 1 && orphans.size() == 1
              ? Optional.of(orphans.get(0))
              : orphans.stream()
                  .filter(orphan -> foldedTable(orphan).equals(Shape.fold(table)))
                  .findFirst();
      if (earlier.isPresent()) {
        renamed.put(output, earlier.get());
        orphans.remove(earlier.get());
      } else {
        newTables.put(output, PlainName.firstFree(table, free -> taken.add(Shape.fold(free))));
      }
    }
  }

  /** Empty for an output that a stock step takes. */
  Optional<TableSettings> tableOf(String output) {
    if (newTables.containsKey(output)) {
      return Optional.of(TableSettings.of(newTables.get(output)));
    }
    return before.stream()
        .filter(
            target ->
                target.equals(renamed.get(output)) || target.output().equals(Shape.fold(output)))
        .map(Target::table)
        .findFirst();
  }

  void applyTo(RouteText route) {
    renamed.forEach(
        (output, target) ->
            route.step(RouteText.TABLE, before.indexOf(target)).setText("output", output));
    for (int i = before.size() - 1; i >= 0; i--) {
      RouteText.Step step = route.step(RouteText.TABLE, i);
      if (orphans.contains(before.get(i))) {
        step.remove();
      } else if (!newTables.isEmpty() && step.option("output").isEmpty()) {
        step.setText("output", before.get(i).output());
      }
    }
    newTables.forEach((output, table) -> route.addTable(table, output));
  }

  /** Without its schema, which may be the one where a new table goes. */
  private static String foldedTable(Target target) {
    return Shape.fold(TableName.parse(target.table().table()).table().text());
  }
}

package io.wadi.console;

import io.wadi.console.edit.RouteText;
import io.wadi.job.Options;
import io.wadi.job.Settings;
import io.wadi.job.Target;
import io.wadi.sql.TableSettings;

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

  void changeTo(Settings form, RouteText.Step step) {
    if (!table.equals(form.text("table"))) {
      step.rename(form.text("table"));
    }
    String chosenIndex = form.text("index").isEmpty() ? "none" : form.text("index");
    step.change("create", String.valueOf(create), form.text("create"));
    step.change("key", key, form.text("key"));
    step.change("index", index, chosenIndex);
    step.change("indexColumns", indexColumns, form.text("indexColumns"));
  }
}

package io.wadi.lake.query;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Catalog;
import io.wadi.lake.tsql.Column;
import io.wadi.lake.tsql.Refusal;
import io.wadi.lake.tsql.Relation;
import io.wadi.lake.tsql.Rowset;
import io.wadi.lake.tsql.TSqlScript;
import io.wadi.lake.tsql.TableName;
import io.wadi.lake.tsql.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one query reads. Each view, dataset and set of files becomes a temporary view; that of files
 * is an empty stand-in until {@link #fetchFor} has chosen among them.
 */
final class Bindings implements Catalog {
  private static final int DEEPEST_VIEW = 32;

  /** How many times more files are tried when those so far gave too few rows for a LIMIT. */
  private static final int GROWTH = 8;

  final Execution execution;

  private final Lake lake;
  private final List<Scan> scans = new ArrayList<>();
  private final Map<TableName, Optional<Relation>> tables = new HashMap<>();
  private final Map<String, Optional<Relation>> deltaTables = new HashMap<>();
  private final Map<Rowset, Relation> rowsets = new HashMap<>();
  private final Set<TableName> unfinished = new HashSet<>();
  private @Nullable List<LakeTable> listed;

  Bindings(Execution execution) {
    this.execution = execution;
    lake = execution.lake;
  }

  List<LakeTable> listed() {
    if (listed == null) {
      listed = lake.tables();
    }
    return listed;
  }

  @Override
  public List<TableName> names() {
    return listed().stream().map(LakeTable::name).toList();
  }

  @Override
  public boolean isView(TableName name) {
    return listed().stream()
        .anyMatch(
            table -> table.definition() != null && table.name().folded().equals(name.folded()));
  }

  @Override
  public List<String> dataSources() {
    return lake.definitions.dataSources();
  }

  Relation require(TableName name) {
    return table(name).orElseThrow(() -> name.unknown(names()));
  }

  @Override
  public Optional<Relation> table(TableName name) {
    Optional<Relation> known = tables.get(name.folded());
    if (known == null) {
      known =
          within(
              name,
              () ->
                  lake.definitions
                      .view(name)
                      .map(this::view)
                      .or(() -> lake.lastFolder(name).flatMap(this::delta))
                      .or(() -> lake.datasetFolder(name).flatMap(this::delta)));
      known = known.map(relation -> define(viewName(name), relation));
      tables.put(name.folded(), known);
    }
    return known;
  }

  /** The temporary view that stands for a table, which DuckDB finds by a name without a schema. */
  static String viewName(TableName name) {
    return name.isInDefaultSchema() ? name.name() : name + " ";
  }

  /** Does the work of defining a table, which meanwhile cannot be read. */
  <T> T within(TableName name, Supplier<T> work) {
    if (unfinished.size() == DEEPEST_VIEW || !unfinished.add(name.folded())) {
      throw new Refusal(
          "VIEW_TOO_DEEP",
          "the view " + name + " reads itself, or lies " + DEEPEST_VIEW + " views deep",
          "change one of the views");
    }
    T result = work.get();
    unfinished.remove(name.folded());
    return result;
  }

  boolean isUnfinished(TableName name) {
    return unfinished.contains(name.folded());
  }

  private Relation view(Definitions.View view) {
    String name = "view " + view.name();
    if (view.dialect() == Dialect.TSQL) {
      return new TSqlScript(name, view.statement()).view().translate(this);
    }
    String sql = DuckStatement.single(name, view.statement()).bindView(this);
    return new Relation(
        sql,
        execution.columnsOf(sql).stream()
            .map(column -> new Column(column.name(), Type.ofDuck(column.type())))
            .toList());
  }

  @Override
  public Relation files(Rowset rowset) {
    Relation known = rowsets.get(rowset);
    if (known == null) {
      known = bind(rowset);
      rowsets.put(rowset, known);
    }
    return known;
  }

  private Relation bind(Rowset rowset) {
    String base =
        rowset.dataSource().isEmpty()
            ? ""
            : lake.definitions.location(rowset.dataSource()).orElse("");
    List<FilePattern> patterns =
        rowset.paths().stream().map(path -> new FilePattern(lake.store, base, path)).toList();
    if (rowset.format() != Rowset.Format.DELTA) {
      RowsetScan scan = new RowsetScan(execution, rowset, patterns);
      return Relation.named(standIn(scan), scan.columns());
    }
    String folder = patterns.get(0).folder();
    Relation table =
        (patterns.size() == 1 ? delta(folder) : Optional.<Relation>empty())
            .orElseThrow(
                () ->
                    new Refusal(
                        "NO_FILES",
                        folder + " is not one Delta table",
                        "give the folder that holds _delta_log, with no wildcard"));
    return rowset.fields().isEmpty() ? table : pick(table, rowset.fields());
  }

  private static Relation pick(Relation table, List<Rowset.Field> fields) {
    StringJoiner values = new StringJoiner(", ", "SELECT ", " FROM (" + table.sql() + ")");
    for (Rowset.Field field : fields) {
      values.add(
          table.columns().stream()
              .filter(column -> column.name().equalsIgnoreCase(field.name()))
              .map(column -> field.type().read(Quote.name(column.name()), column.type()))
              .findFirst()
              .orElse("CAST(NULL AS " + field.type().duck() + ")"));
    }
    return new Relation(
        values.toString(),
        fields.stream().map(field -> new Column(field.name(), field.type())).toList());
  }

  private Optional<Relation> delta(String folder) {
    return deltaTables.computeIfAbsent(
        folder, f -> lake.snapshot(f).map(DeltaScan::new).map(this::delta));
  }

  /** Its partitions are grouped as they are spelt, so that a filter above the groups can prune. */
  private Relation delta(DeltaScan scan) {
    Function<Scan.Slot, Type> type =
        slot ->
            slot.fact() != Scan.CONTENT && slot.type().equals("VARCHAR")
                ? Type.PATH
                : Type.ofDuck(slot.type());
    return Relation.named(
        standIn(scan),
        scan.slots().stream().map(slot -> new Column(slot.name(), type.apply(slot))).toList());
  }

  private String standIn(Scan scan) {
    String name = Plan.name(scans.size());
    define(name, Plan.standIn(name, scan.slots()));
    scans.add(scan);
    return name;
  }

  private Relation define(String name, Relation relation) {
    define(name, relation.sql());
    return Relation.named(name, relation.columns());
  }

  private void define(String name, String sql) {
    execution.execute("CREATE OR REPLACE TEMP VIEW " + Quote.name(name) + " AS " + sql);
  }

  /** Puts the files that the query needs in the place of their stand-ins. */
  void fetchFor(String sql) {
    if (scans.isEmpty()) {
      return;
    }
    Plan plan = new Plan(execution.serialize("json_serialize_plan", sql));
    for (int i = 0; i < scans.size(); i++) {
      Scan scan = scans.get(i);
      String name = Plan.name(i);
      List<Scan.File> present = scan.files();
      execution.countAsPresent(present);
      List<Scan.File> chosen =
          new Sieve(execution, present)
              .pass(plan.filters(name)).stream().filter(file -> file.entry().size() > 0).toList();
      OptionalLong enough = scans.size() == 1 ? plan.enoughRows() : OptionalLong.empty();
      for (int count = enough.isPresent() ? 1 : chosen.size(); !chosen.isEmpty(); count *= GROWTH) {
        List<Scan.File> some = chosen.subList(0, Math.min(count, chosen.size()));
        define(name, scan.select(some, execution.fetch(some)));
        if (some.size() == chosen.size() || rowCount(sql) == enough.orElseThrow()) {
          break;
        }
      }
    }
  }

  private long rowCount(String sql) {
    return Long.parseLong(execution.value("SELECT count(*) FROM (" + sql + "\n)").orElseThrow());
  }
}

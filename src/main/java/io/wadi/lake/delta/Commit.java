package io.wadi.lake.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The making of a table's next version. One that loses to another writer is made anew. */
public final class Commit {
  private static final Schema NO_SCHEMA = new Schema(List.of(), List.of());

  private final DeltaTable table;
  private final @Nullable Snapshot base;
  private final Workspace work;
  private final Clock clock;
  private final ParquetFiles parquet;
  private final List<JsonNode> actions = new ArrayList<>();
  private final List<DataFile> written = new ArrayList<>();
  private Schema schema;

  /** The base is null for a table's first version. */
  public Commit(DeltaTable table, @Nullable Snapshot base, Workspace work, Clock clock) {
    this.table = table;
    this.base = base;
    this.work = work;
    this.clock = clock;
    this.parquet = new ParquetFiles(table, version(), work, clock);
    if (base == null) {
      // A table needs a column, and its first rows replace this one.
      schema = new Schema(List.of(new Column("_file", "VARCHAR")), List.of());
    } else {
      Protocol.checkWritable(base.state.protocol, base.state.metadata, table.folder());
      schema = base.schema();
    }
  }

  public long version() {
    return base == null ? 0 : base.version() + 1;
  }

  /** Adds the rows of a DuckDB relation, and returns how many. An empty table takes any schema. */
  public long append(String relation, List<String> partitionBy) {
    Schema before = base == null || base.files().isEmpty() ? NO_SCHEMA : schema;
    Evolution evolution = new Evolution(before, work.columns(relation), exactness(relation));
    schema = evolution.schema(partitionBy);
    add(parquet.write(schema, evolution.select(relation)), true);
    long rows = parquet.rowsWritten();
    if (base != null && evolution.widens()) {
      rewrite(base, Compaction.groups(base.files()), true);
    }
    return rows;
  }

  /** Replaces each group of files, which must lie in one partition, by as few as will do. */
  public void merge(Snapshot from, List<List<DataFile>> groups) {
    rewrite(from, groups, false);
  }

  public void setTransaction(String application, long number) {
    actions.add(Checkpoints.transaction(application, number));
  }

  /** False, with the files that it wrote removed, if another writer made this version first. */
  public boolean finish(String operation) {
    List<JsonNode> all = new ArrayList<>();
    ObjectNode info = Log.object().put("timestamp", clock.millis()).put("operation", operation);
    info.put("engineInfo", "Wadi").put("txnId", UUID.randomUUID().toString());
    all.add(Log.action("commitInfo", info));
    if (base == null) {
      all.add(Log.action("protocol", Protocol.ours()));
    }
    if (base == null || !schema.equals(base.schema())) {
      ObjectNode metadata = base == null ? newMetadata() : base.state.metadata.deepCopy();
      all.add(Log.action("metaData", schema.describe(metadata)));
    }
    all.addAll(actions);
    byte[] entry = Log.lines(all);
    String path = table.folder() + Log.name(version(), "json");
    // A request that is repeated after a lost reply finds its own entry in the way.
    if (table.store().create(path, entry)) {
      return true;
    }
    byte[] winner = table.store().read(path).orElse(null);
    if (winner != null && !Arrays.equals(entry, winner)) {
      written.forEach(file -> table.store().delete(table.folder() + file.path()));
    }
    return Arrays.equals(entry, winner);
  }

  private void rewrite(Snapshot from, List<List<DataFile>> groups, boolean dataChange) {
    for (List<DataFile> group : groups) {
      Function<List<Path>, List<DataFile>> copy =
          paths ->
              parquet.write(
                  schema, "(" + schema.select(group, paths) + ")", group.get(0).partition());
      add(work.withFiles(from.entries(group), copy), dataChange);
    }
    groups.stream()
        .flatMap(List::stream)
        .forEach(file -> actions.add(DataFile.toRemove(file.path(), clock.instant(), dataChange)));
  }

  private void add(List<DataFile> files, boolean dataChange) {
    written.addAll(files);
    files.forEach(file -> actions.add(file.toAdd(schema.partitionColumns(), dataChange)));
  }

  private Evolution.Exactness exactness(String relation) {
    return new Evolution.Exactness() {
      @Override
      public boolean inNewRows(Column column) {
        return fitsDouble(relation, column);
      }

      @Override
      public boolean inTable(Column column) {
        Snapshot old = base;
        return old == null
            || Compaction.groups(old.files()).stream()
                .allMatch(group -> work.withRows(old, group, rows -> fitsDouble(rows, column)));
      }
    };
  }

  private boolean fitsDouble(String relation, Column column) {
    return work.count(
            "%s WHERE %s NOT BETWEEN -%s AND %3$s".formatted(relation, column.quoted(), 1L << 53))
        == 0;
  }

  private ObjectNode newMetadata() {
    ObjectNode metadata = Log.object().put("id", UUID.randomUUID().toString());
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    metadata.putObject("configuration");
    return metadata.put("createdTime", clock.millis());
  }
}

package io.wadi.lake.delta;

import io.wadi.store.Store;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps a table's log short and removes what nobody can still need.
 *
 * @param horizon readers may still use any version that was the newest after this time
 */
public record Sweep(DeltaTable table, Snapshot snapshot, Instant horizon) {
  private static final int CHECKPOINT_EVERY = 10;

  /** For the writer that made the snapshot's version. */
  public void checkpointIfDue(Workspace work) {
    if (snapshot.version() - Math.max(0, snapshot.lastCheckpoint) >= CHECKPOINT_EVERY) {
      Checkpoints.write(table, snapshot, horizon, work);
    }
  }

  /**
   * Removes replaced files, those of runs that never committed, and the old end of the log.
   *
   * @param isLeftOver for the caller's own files in the table's folder, by their path from it
   */
  public int removeOld(Predicate<String> isLeftOver) {
    List<Store.Entry> listing = table.store().list(table.folder());
    Log log = Log.of(listing, table.folder());
    if (log.newest() != snapshot.version()) {
      return 0; // Another writer has gone on, and will sweep in its turn.
    }
    long oldestKept = -1;
    for (Map.Entry<Long, List<Store.Entry>> checkpoint : log.checkpoints().entrySet()) {
      oldestKept = isOld(checkpoint.getValue().get(0)) ? checkpoint.getKey() : oldestKept;
    }
    String logStart = Log.name(Math.max(0, oldestKept), "");
    Set<String> needed = neededNames();
    int removed = 0;
    for (Store.Entry file : listing) {
      String path = file.path().substring(table.folder().length());
      boolean unneeded =
          path.startsWith(Log.FOLDER)
              ? path.startsWith(Log.FOLDER + "0") && path.compareTo(logStart) < 0
              : isUnneededData(path, needed) || isLeftOver.test(path);
      if (unneeded && isOld(file)) {
        table.store().delete(file.path());
        removed++;
      }
    }
    return removed;
  }

  /** A file for a version that exists can no longer be committed, so no clock decides that. */
  private boolean isUnneededData(String path, Set<String> needed) {
    Instant replaced = snapshot.state.removed.get(path);
    if (replaced != null) {
      return !replaced.isAfter(horizon);
    }
    return !needed.contains(nameOf(path)) && ParquetFiles.versionOf(path) <= snapshot.version();
  }

  /**
   * Without their folders: where letter case is ignored, a file of {@code site=north} is listed in
   * {@code site=North} if that came first.
   */
  private Set<String> neededNames() {
    Set<String> names = new HashSet<>();
    snapshot.state.files.keySet().forEach(path -> names.add(nameOf(path)));
    snapshot.state.removed.forEach(
        (path, replaced) -> {
          if (replaced.isAfter(horizon)) {
            names.add(nameOf(path));
          }
        });
    return names;
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private boolean isOld(Store.Entry file) {
    return !file.modified().isAfter(horizon);
  }
}

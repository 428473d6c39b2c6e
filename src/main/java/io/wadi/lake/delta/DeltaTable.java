package io.wadi.lake.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.wadi.event.ConfigurationException;
import io.wadi.store.Store;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table in a store's folder. It remembers the last snapshot, so one that is kept reads only
 * the log's new entries. Any thread may use it.
 */
public final class DeltaTable {
  public static final String DATASETS = "datasets/";

  private static final String DATASET_NAME = "[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,127}";

  private record Known(Snapshot snapshot, Store.Entry lastEntry) {}

  private final Store store;
  private final String folder;
  private @Nullable Known known;

  /** Does no I/O. The folder is empty for the store's root. */
  public DeltaTable(Store store, String folder) {
    this.store = store;
    this.folder = folder.isEmpty() || folder.endsWith("/") ? folder : folder + "/";
  }

  public static DeltaTable dataset(Store store, String name) {
    if (!name.matches(DATASET_NAME)) {
      throw new ConfigurationException(
          "BAD_DATASET",
          "'%s' cannot name a dataset; start with a letter or digit, and go on with those or _ - ."
              .formatted(name));
    }
    return new DeltaTable(store, DATASETS + name);
  }

  /** Sorted names. A dataset whose first run has not committed has no snapshot yet. */
  public static List<String> datasets(Store store) {
    return store.folders(DATASETS).stream().filter(name -> name.matches(DATASET_NAME)).toList();
  }

  /** Such twins are one table to SQL, and one folder on macOS and Windows. */
  public void checkNoTwin() {
    List<String> alike =
        datasets(store).stream()
            .filter(name -> folder.equalsIgnoreCase(DATASETS + name + "/"))
            .toList();
    if (!alike.isEmpty() && alike.stream().noneMatch(name -> folder.endsWith("/" + name + "/"))) {
      throw new ConfigurationException(
          "BAD_DATASET",
          "%s differs only in letter case from '%s'; spell it alike, or choose another name"
              .formatted(folder, alike.get(0)));
    }
  }

  public Store store() {
    return store;
  }

  /** Empty, or ending in {@code /}. */
  public String folder() {
    return folder;
  }

  /** The newest version, or nothing if the folder holds no table. */
  public synchronized Optional<Snapshot> snapshot() {
    if (known != null && isNewest(known)) {
      return Optional.of(known.snapshot());
    }
    Log log = listLog();
    while (true) {
      try {
        return log.newest() < 0 ? Optional.empty() : Optional.of(replay(log));
      } catch (RuntimeException e) {
        // A writer may have cleaned the log, or added to it, while it was listed or read.
        Log again = listLog();
        if (again.equals(log)) {
          throw e;
        }
        log = again;
      }
    }
  }

  /** Old entries are removed in order, so while this one is there, so is any that follows it. */
  private boolean isNewest(Known last) {
    return store.find(folder + Log.name(last.snapshot().version() + 1, "json")).isEmpty()
        && isSame(store.find(last.lastEntry().path()).orElse(null), last);
  }

  private static boolean isSame(Store.@Nullable Entry found, Known last) {
    return found != null && found.version().equals(last.lastEntry().version());
  }

  private Log listLog() {
    return Log.of(store.list(folder + Log.FOLDER), folder);
  }

  private Snapshot replay(Log log) {
    long version = log.newestCheckpoint();
    Replay state = new Replay();
    if (known != null
        && known.snapshot().version() >= version - 1
        && isSame(log.entries().get(known.snapshot().version()), known)) {
      version = known.snapshot().version();
      state = known.snapshot().state.copy();
    } else if (version >= 0) {
      state.apply(Checkpoints.read(store, log.checkpoints().lastEntry().getValue()));
    } else if (!log.entries().containsKey(0L)
        && store.list(folder + Log.FOLDER).stream()
            .anyMatch(file -> file.path().matches(".*\\.checkpoint\\.[-\\w]{36}\\.\\w+"))) {
      throw Protocol.unsupported(folder, "the feature v2Checkpoint");
    }
    while (version < log.newest()) {
      state.apply(actions(++version));
    }
    Snapshot snapshot = new Snapshot(folder, version, log.newestCheckpoint(), state);
    Store.Entry last = log.entries().get(version);
    known = last == null ? null : new Known(snapshot, last);
    return snapshot;
  }

  private List<JsonNode> actions(long version) {
    String path = folder + Log.name(version, "json");
    byte[] entry = store.read(path).orElseThrow(() -> Log.damaged(path + " is missing"));
    return new String(entry, StandardCharsets.UTF_8)
        .lines()
        .map(line -> Log.parse(line, path))
        .toList();
  }
}

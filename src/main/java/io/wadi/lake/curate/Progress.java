package io.wadi.lake.curate;

import com.fasterxml.jackson.databind.JsonNode;
import io.wadi.event.ConfigurationException;
import io.wadi.event.OperatorException;
import io.wadi.lake.delta.Commit;
import io.wadi.lake.delta.DeltaTable;
import io.wadi.lake.delta.Snapshot;
import io.wadi.lake.delta.Workspace;
import io.wadi.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ledger of the raw files that one version of a dataset holds.
 *
 * <p>The Delta entry names its head by a transaction number, which every writer's checkpoints carry
 * forward, so neither compaction nor log clean-up can lose it. It lies in a folder that starts with
 * an underscore, where {@code VACUUM} does not look.
 */
final class Progress {
  private static final int FORMAT = 1;
  private static final String APPLICATION = "wadi-curate";
  private static final String FOLDER = "_wadi/ledger/";
  private static final Pattern OWN_FILE = Pattern.compile(FOLDER + "(\\d{1,18})\\.json(l\\.gz)?");
  private static final int RANDOM_BITS = 31;

  private static final int FULL_PART = 20_000;

  /**
   * A file of {@link Taken} entries, named by the run that wrote it.
   *
   * @param span of its paths, once it is full. It is then not merged again, and not read after its
   *     raw files have been deleted; so the work follows what the lake holds, not what it ever held
   */
  record Part(long run, long entries, @Nullable Span span) {
    boolean mayName(NavigableSet<String> paths) {
      return span == null || !paths.subSet(span.first(), true, span.last(), true).isEmpty();
    }

    /** Merging only parts of like size keeps them few, and the copying low. */
    boolean mergesWith(int newEntries) {
      return span == null && entries <= 2L * newEntries;
    }
  }

  record Span(String first, String last) {
    static Span of(List<Taken> entries) {
      List<String> paths = entries.stream().map(Taken::path).toList();
      return new Span(Collections.min(paths), Collections.max(paths));
    }
  }

  /** What a run's head file holds; {@code rows} are those of all runs so far. */
  record Head(int format, long run, long rows, List<RawColumn> columns, List<Part> parts) {}

  private final DeltaTable dataset;
  private final Head head;

  private Progress(DeltaTable dataset, Head head) {
    this.dataset = dataset;
    this.head = head;
  }

  static Progress of(DeltaTable dataset, @Nullable Snapshot snapshot) {
    if (snapshot == null) {
      return new Progress(dataset, new Head(FORMAT, -1, 0, List.of(), List.of()));
    }
    long run =
        snapshot
            .transaction(APPLICATION)
            .orElseThrow(
                () ->
                    new ConfigurationException(
                        "NOT_A_DATASET",
                        dataset.folder()
                            + " is a Delta table that curation did not make; choose another name"));
    return new Progress(dataset, readHead(dataset.store(), headPath(dataset, run)));
  }

  static Progress ofExisting(DeltaTable dataset, @Nullable Snapshot snapshot) {
    if (snapshot == null) {
      throw new ConfigurationException(
          "UNKNOWN_DATASET",
          "%s holds no %s; its datasets are %s"
              .formatted(
                  dataset.store().name(), dataset.folder(), DeltaTable.datasets(dataset.store())));
    }
    return of(dataset, snapshot);
  }

  /** Rises with the version, and differs between writers that race for one. */
  static long newRun(Commit commit) {
    return (commit.version() << RANDOM_BITS)
        | ThreadLocalRandom.current().nextLong(1L << RANDOM_BITS);
  }

  Store store() {
    return dataset.store();
  }

  long rows() {
    return head.rows();
  }

  List<RawColumn> columns() {
    return head.columns();
  }

  /** Oldest first. */
  void forEach(Consumer<Taken> each) {
    head.parts().forEach(part -> read(part, each));
  }

  /** The same, leaving out parts that name none of the paths. */
  void forEachAbout(NavigableSet<String> paths, Consumer<Taken> each) {
    head.parts().stream().filter(part -> part.mayName(paths)).forEach(part -> read(part, each));
  }

  String lettersPath(long run) {
    return dataset.folder() + "_wadi/dead-letters/" + run + ".jsonl.gz";
  }

  /** Writes the next ledger, which counts once the commit does. */
  void extend(
      Commit commit,
      long run,
      List<Taken> files,
      long rows,
      List<RawColumn> columns,
      Workspace work) {
    List<Part> parts = new ArrayList<>(head.parts());
    List<Taken> entries = new ArrayList<>(files);
    while (!parts.isEmpty() && parts.get(parts.size() - 1).mergesWith(entries.size())) {
      List<Taken> older = new ArrayList<>();
      read(parts.remove(parts.size() - 1), older::add);
      entries.addAll(0, older);
    }
    try (JsonLines<Taken> part = new JsonLines<>(work)) {
      entries.forEach(part::add);
      Span span = entries.size() < FULL_PART ? null : Span.of(entries);
      parts.add(new Part(run, part.storeAs(partPath(run)), span));
    }
    Head next = new Head(FORMAT, run, head.rows() + rows, columns, parts);
    store()
        .create(
            headPath(dataset, run), Workspace.onDisk(() -> JsonLines.JSON.writeValueAsBytes(next)));
    commit.setTransaction(APPLICATION, run);
  }

  /** Whether a file in the dataset's folder is of a ledger that was replaced or never counted. */
  boolean isLeftOver(String path) {
    Matcher name = OWN_FILE.matcher(path);
    if (!name.matches()) {
      return false;
    }
    long run = Long.parseLong(name.group(1));
    return run >> RANDOM_BITS <= head.run() >> RANDOM_BITS
        && run != head.run()
        && (name.group(2) == null || head.parts().stream().noneMatch(part -> part.run() == run));
  }

  private void read(Part part, Consumer<Taken> each) {
    JsonLines.read(store(), partPath(part.run()), Taken.class, each);
  }

  private String partPath(long run) {
    return dataset.folder() + FOLDER + run + ".jsonl.gz";
  }

  private static String headPath(DeltaTable dataset, long run) {
    return dataset.folder() + FOLDER + run + ".json";
  }

  private static Head readHead(Store store, String path) {
    try (InputStream in = store.open(path)) {
      JsonNode head = JsonLines.JSON.readTree(in);
      int format = head.path("format").asInt();
      if (format > FORMAT) {
        throw new OperatorException(
            "NEWER_FORMAT",
            "%s has format %s, and this Wadi knows only %s; upgrade it"
                .formatted(path, format, FORMAT));
      }
      return JsonLines.JSON.readerFor(Head.class).readValue(head.toString());
    } catch (IOException e) {
      throw JsonLines.damaged(path, e);
    }
  }
}

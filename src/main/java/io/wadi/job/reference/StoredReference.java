package io.wadi.job.reference;

import io.wadi.event.OperatorException;
import io.wadi.event.Struct;
import io.wadi.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reference data in files or blobs. A year of dated files costs a listing, since few are read. */
public final class StoredReference implements Reference.Loader {
  private final Store store;
  private final PathPattern pattern;
  private Map<Store.Entry, Reference.Version> known = Map.of();

  public StoredReference(Store store, PathPattern pattern) {
    this.store = store;
    this.pattern = pattern;
  }

  @Override
  public List<Reference.Version> load() {
    Map<Store.Entry, Reference.Version> found = new HashMap<>();
    for (Store.Entry file : store.list(pattern.prefix())) {
      pattern
          .timeOf(file.path())
          .ifPresent(
              from ->
                  found.put(
                      file,
                      known.getOrDefault(
                          file, new Reference.Version(from, () -> read(file.path())))));
    }
    if (found.isEmpty()) {
      throw new OperatorException(
          "REFERENCE_MISSING", "nothing in " + store.name() + " matches the path " + pattern);
    }
    known = found;
    return List.copyOf(found.values());
  }

  private List<Struct> read(String path) {
    try {
      Path folder = Files.createTempDirectory("wadi-reference");
      // Under its own name, by which a bad record is reported.
      Path copy = folder.resolve(path.substring(path.lastIndexOf('/') + 1));
      try {
        store.fetch(path, copy);
        return WholeFile.read(copy);
      } finally {
        Files.deleteIfExists(copy);
        Files.delete(folder);
      }
    } catch (IOException e) {
      throw new OperatorException(
          "FILE_UNREADABLE", "cannot make a local copy of " + path + ": " + e, e);
    }
  }
}

package io.wadi.store;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.wadi.event.OperatorException;
import io.wadi.event.OutageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Publishes files exactly once, under manifests numbered from 1.
 *
 * <p>A writer stages its files where no reader looks, creates the next manifest unless another
 * writer has, and then moves the files into place. Whoever comes next finishes that last step
 * first, so only the newest manifest can be unfinished.
 *
 * <p>No manifest is deleted, since a writer that had been asleep could then win its number again.
 * Instead each thousand leaves a bookmark, and a start lists only the manifests from the last one.
 *
 * @param <T> what else a manifest says: a record that Jackson can write and read
 */
public final class Ledger<T> {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int PER_BOOKMARK = 1000;
  private static final String BOOKMARKS = "bookmarks/";
  private static final Pattern BOOKMARK = Pattern.compile("(\\d{9})");
  private static final Pattern MANIFEST = Pattern.compile("(\\d{12})\\.manifest");

  private final Store store;
  private final String folder;
  private final JavaType type;
  private volatile long newestSeen;

  /** The folder, given with no closing slash, is the ledger's alone. */
  public Ledger(Store store, String folder, Class<T> contents) {
    this.store = store;
    this.folder = folder + "/";
    this.type = JSON.getTypeFactory().constructParametricType(Manifest.class, contents);
  }

  /** The newest manifest, with its files made visible. */
  public Optional<Manifest<T>> latest() {
    Optional<Manifest<T>> latest = read(count());
    latest.ifPresent(this::finish);
    return latest;
  }

  /** The number of the newest manifest, or 0. Changes nothing. */
  public long count() {
    long newest = newestSeen > 0 && has(newestSeen) ? newestSeen : newestListed();
    while (has(newest + 1)) {
      newest++;
    }
    newestSeen = newest;
    return newest;
  }

  public Optional<Manifest<T>> read(long number) {
    return store.read(manifestPath(number)).map(bytes -> parse(manifestPath(number), bytes));
  }

  /** The number is 1, or follows that of a manifest from {@link #latest} or a won publication. */
  public Draft<T> draft(long number) {
    return new Draft<>(this, store, number);
  }

  boolean publish(Manifest<T> manifest) {
    try {
      byte[] text = JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(manifest);
      return store.create(manifestPath(manifest.number()), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String stagedPath(long number, String attempt, int index) {
    return folder + "staged/" + number + "." + attempt + "." + index;
  }

  /** Safe to repeat, and beside another writer that does the same. */
  void finish(Manifest<T> manifest) {
    for (int i = 0; i < manifest.files().size(); i++) {
      String staged = stagedPath(manifest.number(), manifest.attempt(), i);
      Manifest.File file = manifest.files().get(i);
      if (!store.move(staged, file.path()) && store.find(staged).isPresent()) {
        requireInPlace(file);
      }
    }
    String staging = folder + "staged/";
    for (Store.Entry left : store.list(staging)) {
      String number = left.path().substring(staging.length()).split("\\.", 2)[0];
      if (number.matches("\\d{1,18}") && Long.parseLong(number) <= manifest.number()) {
        store.delete(left.path());
      }
    }
    if (manifest.number() % PER_BOOKMARK == 0) {
      store.create(folder + BOOKMARKS + thousands(manifest.number()), new byte[0]);
    }
  }

  private void requireInPlace(Manifest.File file) {
    if (store.find(file.path()).isEmpty()) {
      throw new OutageException("STORAGE_AWAY", "could not yet publish " + file.path(), null);
    }
    if (!Checksums.of(store, file.path()).equals(file.sha256())) {
      throw new OperatorException(
          "FILE_IN_THE_WAY",
          store.name() + " already has another file at " + file.path() + "; move it away");
    }
  }

  /** Lists, since a search by halves could stop at a manifest that somebody has deleted. */
  private long newestListed() {
    long bookmark = highest(folder + BOOKMARKS, "", BOOKMARK);
    long newest = highest(folder, thousands(bookmark * PER_BOOKMARK), MANIFEST);
    return newest > 0 ? newest : highest(folder, "0", MANIFEST);
  }

  private long highest(String in, String prefix, Pattern numbered) {
    return store.list(in + prefix).stream()
        .map(entry -> numbered.matcher(entry.path().substring(in.length())))
        .filter(Matcher::matches)
        .mapToLong(name -> Long.parseLong(name.group(1)))
        .max()
        .orElse(0);
  }

  /** How the names of a thousand manifests begin. */
  private static String thousands(long number) {
    return String.format(Locale.ROOT, "%09d", number / PER_BOOKMARK);
  }

  private boolean has(long number) {
    return store.find(manifestPath(number)).isPresent();
  }

  /** Not named .json, so that a reader's wildcard cannot take it for data. */
  private String manifestPath(long number) {
    return String.format(Locale.ROOT, "%s%012d.manifest", folder, number);
  }

  private Manifest<T> parse(String path, byte[] bytes) {
    try {
      JsonNode manifest = JSON.readTree(bytes);
      if (manifest.path("format").asInt() > Manifest.FORMAT) {
        throw new OperatorException(
            "UNKNOWN_FORMAT", path + " was written by a newer Wadi; upgrade this one");
      }
      return JSON.readValue(bytes, type);
    } catch (IOException e) {
      throw new OperatorException("UNKNOWN_FORMAT", "the manifest " + path + " cannot be read", e);
    }
  }
}

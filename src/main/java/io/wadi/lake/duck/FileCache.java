package io.wadi.lake.duck;

import io.wadi.event.ConfigurationException;
import io.wadi.event.OperatorException;
import io.wadi.event.OutageException;
import io.wadi.event.Threads;
import io.wadi.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives a store's files as local ones. A folder's files are used where they lie. Remote files are
 * downloaded, and kept up to a number of bytes; those unused for longest make room, and leased ones
 * never do. Any thread may use it.
 */
public final class FileCache implements AutoCloseable {
  public static final long DEFAULT_BYTES = 10L << 30;

  private static final int DOWNLOADS_AT_ONCE = 8;

  private record Key(String path, String version, long size) {
    static Key of(Store.Entry entry) {
      return new Key(entry.path(), entry.version(), entry.size());
    }
  }

  private final Store store;
  private final long mostBytes;
  private final Scratch scratch = new Scratch();
  private final Map<Key, Copy> copies = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;
  private long copiesMade;

  public FileCache(Store store, long mostBytes) {
    this.store = store;
    this.mostBytes = mostBytes;
  }

  /** The folder that holds every path of every lease, which DuckDB must be allowed to read. */
  public Path folder() {
    return store.localPath("").orElse(scratch.folder());
  }

  public Lease lease(List<Store.Entry> files) {
    return lease(files, () -> {});
  }

  /**
   * Makes the files local until the lease is closed.
   *
   * @param beforeDownload may throw, to give up
   */
  public Lease lease(List<Store.Entry> files, Runnable beforeDownload) {
    if (store.localPath("").isPresent()) {
      return new Lease(
          files.stream().map(file -> store.localPath(file.path()).orElseThrow()).toList(),
          List.of());
    }
    List<Copy> held = hold(files.stream().map(Key::of).toList());
    Lease lease = new Lease(held.stream().map(copy -> copy.file).toList(), held);
    try {
      download(held.stream().filter(copy -> !copy.isPresent).toList(), beforeDownload);
      return lease;
    } catch (CompletionException e) {
      lease.close();
      throw Threads.unwrap(e);
    }
  }

  @Override
  public void close() {
    scratch.close();
  }

  private synchronized List<Copy> hold(List<Key> keys) {
    long needed = size(keys);
    if (needed > mostBytes) {
      throw new ConfigurationException(
          "CACHE_TOO_SMALL",
          String.format(
              Locale.ROOT,
              "%,d bytes of remote files are needed at once, and the cache holds %,d; read fewer files, or raise the cache's size",
              needed,
              mostBytes));
    }
    Stream<Key> leased = copies.values().stream().filter(c -> c.leases > 0).map(c -> c.key);
    if (size(Stream.concat(leased, keys.stream()).toList()) > mostBytes) {
      throw new OutageException(
          "CACHE_FULL", "other queries fill the cache of remote files; try again later", null);
    }
    List<Copy> held = new ArrayList<>();
    for (Key key : keys) {
      Copy copy = copies.computeIfAbsent(key, Copy::new);
      copy.leases++;
      held.add(copy);
    }
    for (Iterator<Copy> oldest = copies.values().iterator(); bytes > mostBytes; ) {
      Copy copy = oldest.next();
      if (copy.leases == 0) {
        oldest.remove();
        bytes -= copy.key.size();
        Scratch.remove(copy.folder);
      }
    }
    return held;
  }

  private static long size(Collection<Key> keys) {
    return keys.stream().distinct().collect(Collectors.summingLong(Key::size));
  }

  private static void download(List<Copy> missing, Runnable beforeDownload) {
    Queue<Copy> waiting = new ConcurrentLinkedQueue<>(missing);
    Runnable worker =
        () -> {
          try {
            for (Copy copy = waiting.poll(); copy != null; copy = waiting.poll()) {
              beforeDownload.run();
              copy.download();
            }
          } finally {
            waiting.clear();
          }
        };
    CompletableFuture.allOf(
            Stream.generate(
                    () ->
                        CompletableFuture.runAsync(
                            worker, task -> new Thread(task, "wadi-download").start()))
                .limit(Math.min(DOWNLOADS_AT_ONCE, missing.size()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }

  /** Keeps the file's whole path, since DuckDB reads meaning into folders and endings. */
  private final class Copy {
    private final Key key;
    private final Path folder = scratch.folder().resolve(String.valueOf(copiesMade++));
    private final Path file;
    private int leases;
    private volatile boolean isPresent;

    Copy(Key key) {
      this.key = key;
      file = folder.resolve(key.path().replaceAll("(^|/)\\.\\.(?=/|$)|^/", "_"));
      bytes += key.size();
    }

    synchronized void download() {
      if (!isPresent) {
        try {
          Files.createDirectories(file.getParent());
          Files.deleteIfExists(file);
        } catch (IOException e) {
          throw new OperatorException("CACHE_FAILED", "cannot write " + file, e);
        }
        store.fetch(key.path(), file);
        isPresent = true;
      }
    }
  }

  /** Files that stay local until it is closed. */
  public final class Lease implements AutoCloseable {
    private final List<Path> paths;
    private List<Copy> held;

    private Lease(List<Path> paths, List<Copy> held) {
      this.paths = paths;
      this.held = held;
    }

    /** In the order in which the files were asked for. */
    public List<Path> paths() {
      return paths;
    }

    @Override
    public void close() {
      synchronized (FileCache.this) {
        held.forEach(copy -> copy.leases--);
        held = List.of();
      }
    }
  }
}

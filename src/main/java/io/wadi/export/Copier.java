package io.wadi.export;

import io.wadi.event.Threads;
import io.wadi.export.csv.CsvParts;
import io.wadi.export.feed.Feed;
import io.wadi.export.feed.Select;
import io.wadi.export.feed.Sessions;
import io.wadi.export.feed.SourceTable;
import io.wadi.sql.dialect.Session;
import io.wadi.store.Draft;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Copies rows from a snapshot to the files of a draft, and gives the rows in each file. */
record Copier(Feed feed, Sessions sessions, ExportSettings settings) {
  /** Where the files go. */
  record Target(TableFolder folder, Draft<Publication> draft, long generation, long manifest) {}

  /** The last query's files are numbered 01, and those of one before it 00. */
  Map<String, Long> changes(List<Select> selects, Target target) throws SQLException, IOException {
    Map<String, Long> rows = new TreeMap<>();
    int share = 1 - selects.size();
    for (Select select : selects) {
      CsvParts parts = parts(select, target, "changes", share++);
      feed.read(select, parts);
      rows.putAll(parts.finish());
    }
    return rows;
  }

  /** The marker is the last file, so it is seen only once all the others are. */
  Map<String, Long> allRows(SourceTable table, Target target) throws SQLException, IOException {
    List<Select> shares = feed.allRows(table, settings.readers());
    List<Session> others = new ArrayList<>();
    List<CompletableFuture<Map<String, Long>>> beside = new ArrayList<>();
    Map<String, Long> rows = new TreeMap<>();
    try {
      for (int i = 1; i < shares.size(); i++) {
        others.add(sessions.open());
        beside.add(
            start(others.get(i - 1), shares.get(i), parts(shares.get(i), target, "full", i)));
      }
      CsvParts parts = parts(shares.get(0), target, "full", 0);
      parts.startPart();
      feed.read(shares.get(0), parts);
      rows.putAll(parts.finish());
      for (CompletableFuture<Map<String, Long>> share : beside) {
        rows.putAll(await(share));
      }
    } finally {
      // No thread may still be writing when the draft is discarded.
      for (int i = 0; i < beside.size(); i++) {
        if (!beside.get(i).isDone()) {
          others.get(i).abort();
        }
        beside.get(i).exceptionally(failure -> Map.of()).join();
      }
      others.forEach(Session::close);
    }
    target.draft().file(target.folder().completionMarker(target.generation())).close();
    return rows;
  }

  private CompletableFuture<Map<String, Long>> start(Session other, Select share, CsvParts parts) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            feed.readBeside(other, share, parts);
            return parts.finish();
          } catch (SQLException e) {
            throw new CompletionException(e);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        work -> new Thread(work, "wadi export").start());
  }

  private static <T> T await(CompletableFuture<T> share) throws SQLException {
    try {
      return share.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof SQLException cause) {
        throw cause;
      }
      throw Threads.unwrap(e);
    }
  }

  private CsvParts parts(Select select, Target target, String kind, int share) {
    return new CsvParts(
        settings.format(),
        select.names(),
        select.kinds(),
        target.folder().filePrefix(target.generation(), target.manifest(), kind, share + 1),
        target.draft()::file);
  }
}

package io.wadi.lake.query;

import io.wadi.lake.duck.Quote;
import io.wadi.store.Store;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Files that are read as one table. */
interface Scan {
  /** The value of a slot whose column is read from inside the files. */
  int CONTENT = -1;

  /**
   * A file, with what is known of it without opening it.
   *
   * @param facts parts of its path, or the values of its partition
   */
  record File(Store.Entry entry, List<@Nullable String> facts) {}

  /**
   * A column.
   *
   * @param type in DuckDB's spelling
   * @param fact which of a file's facts it holds, or {@link #CONTENT}
   */
  record Slot(String name, String type, int fact) {}

  List<Slot> slots();

  List<File> files();

  /** The query for the rows of some of the files, which are not empty and lie at these paths. */
  String select(List<File> files, List<Path> paths);

  /** The value of one fact for each file, as a constant list. */
  static String facts(List<File> files, int fact) {
    return Quote.manyTexts(files.stream().map(file -> file.facts().get(fact)).toList());
  }
}

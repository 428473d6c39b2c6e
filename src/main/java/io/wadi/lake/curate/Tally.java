package io.wadi.lake.curate;

import io.wadi.event.WadiException;
import io.wadi.job.Task;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run has committed. */
final class Tally {
  private long files;
  private long rows;
  private long deadLetters;
  private long merged;
  private long removed;

  void took(List<Taken> taken, long newRows) {
    files += taken.size();
    rows += newRows;
    deadLetters += taken.stream().mapToLong(Taken::deadLetters).sum();
  }

  void merged(int count) {
    merged += count;
  }

  void removed(int count) {
    removed += count;
  }

  /** {@code unmatched} is the pattern, if it found no file at all. */
  Task.Report report(@Nullable RawPattern unmatched, List<WadiException> problems) {
    String taken =
        files == 0
            ? "no new raw files"
            : "%s taken: %s, %s"
                .formatted(
                    counted(files, "raw file"),
                    counted(rows, "row"),
                    counted(deadLetters, "dead letter"));
    return new Task.Report(
        (unmatched == null ? taken : "no raw file matches " + unmatched)
            + (merged > 0 ? "; " + counted(merged, "small file") + " merged" : "")
            + (removed > 0 ? "; " + counted(removed, "old file") + " removed" : ""),
        Map.of(
            "files",
            files,
            "rows",
            rows,
            "deadLetters",
            deadLetters,
            "merged",
            merged,
            "removed",
            removed),
        problems);
  }

  static String counted(long count, String thing) {
    return String.format(Locale.ROOT, "%d %s%s", count, thing, count == 1 ? "" : "s");
  }
}

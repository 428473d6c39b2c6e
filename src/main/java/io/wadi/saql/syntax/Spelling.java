package io.wadi.saql.syntax;

import io.wadi.event.Shape;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the name that somebody probably meant. */
public final class Spelling {
  private static final int MOST_LISTED = 12;
  private static final int LONGEST_COMPARED = 64;

  private Spelling() {}

  /** Such as "did you mean 'telemetry'? The inputs are: devices, telemetry". */
  public static String advise(String written, String kinds, Collection<String> known) {
    String listed = known.stream().sorted().limit(MOST_LISTED).collect(Collectors.joining(", "));
    return suggest(written, known).map(suggestion -> suggestion + " ").orElse("")
        + ("The " + kinds + " are: " + listed + (known.size() > MOST_LISTED ? ", ..." : ""));
  }

  /** Such as "did you mean 'telemetry'?", if any name is close. */
  public static Optional<String> suggest(String written, Collection<String> known) {
    if (written.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    int allowed = written.length() < 3 ? 0 : written.length() < 7 ? 1 : 2;
    return known.stream()
        .filter(name -> Math.abs(name.length() - written.length()) <= allowed)
        .filter(name -> distance(written, name) <= allowed)
        .min(Comparator.comparing((String name) -> distance(written, name)).thenComparing(n -> n))
        .map(name -> "did you mean '" + name + "'?");
  }

  /** What to write for a name that another dialect has, from a table keyed by patterns. */
  public static <T> Optional<T> instead(String written, Map<String, T> table) {
    return table.entrySet().stream()
        .filter(entry -> Shape.fold(written).matches(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** The edit distance ignoring case, in which swapping two neighbours is one edit. */
  private static int distance(String first, String second) {
    char[] a = Shape.fold(first).toCharArray();
    char[] b = Shape.fold(second).toCharArray();
    int[][] edits = new int[a.length + 1][b.length + 1];
    for (int i = 0; i <= a.length; i++) {
      for (int j = 0; j <= b.length; j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replacing = edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
        edits[i][j] = Math.min(replacing, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length][b.length];
  }
}

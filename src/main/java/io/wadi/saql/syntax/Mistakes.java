package io.wadi.saql.syntax;

import io.wadi.event.ConfigurationException;
import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Collects what is wrong with a query, so that one report can show all of it. */
public final class Mistakes {
  private static final int MOST_SHOWN = 100;
  private static final int CONTEXT = 100;

  private record Mistake(Span at, String code, String message, String advice) {}

  private final String fileName;
  private final int[] text;
  private final int[] lineStarts;
  private final Map<Integer, Mistake> byStart = new TreeMap<>();

  public Mistakes(String fileName, String text) {
    this.fileName = fileName;
    int[] points = text.codePoints().toArray();
    this.text = points;
    this.lineStarts =
        IntStream.rangeClosed(0, points.length)
            .filter(i -> i == 0 || points[i - 1] == '\n')
            .toArray();
  }

  private Mistakes(Mistakes other) {
    fileName = other.fileName;
    text = other.text;
    lineStarts = other.lineStarts;
  }

  /** For a trial, whose mistakes are not the query's. */
  public Mistakes apart() {
    return new Mistakes(this);
  }

  /** Keeps only the first mistake at each place, since the others follow from it. */
  public void add(Span at, String code, String message, String advice) {
    byStart.putIfAbsent(at.start(), new Mistake(at, code, message, advice));
  }

  /** Adds a mistake after which nothing more can be checked, and gives the report to throw. */
  public ConfigurationException fatal(Span at, String code, String message, String advice) {
    add(at, code, message, advice);
    return report();
  }

  public void throwIfAny() {
    if (!byStart.isEmpty()) {
      throw report();
    }
  }

  public int line(Span at) {
    int found = Arrays.binarySearch(lineStarts, at.start());
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** The text as it was written, cut to a length that suits a message. */
  public String quote(Span at) {
    return new String(text, at.start(), Math.min(at.end() - at.start(), CONTEXT));
  }

  private ConfigurationException report() {
    StringJoiner report = new StringJoiner("\n");
    byStart.values().stream().limit(MOST_SHOWN).map(this::show).forEach(report::add);
    if (byStart.size() > MOST_SHOWN) {
      report.add("and " + (byStart.size() - MOST_SHOWN) + " more mistakes");
    }
    return new ConfigurationException(report.toString());
  }

  private String show(Mistake mistake) {
    int line = line(mistake.at);
    int start = mistake.at.start();
    int lineEnd = line < lineStarts.length ? lineStarts[line] - 1 : text.length;
    int from = Math.max(lineStarts[line - 1], start - CONTEXT);
    int to = Math.min(lineEnd, start + CONTEXT);
    String shown = new String(text, from, to - from).replace('\t', ' ').stripTrailing();
    String carets = "^".repeat(Math.max(1, Math.min(mistake.at.end(), to) - start));
    int column = start - lineStarts[line - 1] + 1;
    String margin = " ".repeat(String.valueOf(line).length());
    return String.join(
        "\n",
        fileName + ":" + line + ":" + column + ": " + mistake.code + ": " + mistake.message,
        "  " + line + " | " + shown,
        "  " + margin + " | " + " ".repeat(start - from) + carets + " " + mistake.advice);
  }
}

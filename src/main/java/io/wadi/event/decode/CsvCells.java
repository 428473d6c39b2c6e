package io.wadi.event.decode;

import io.wadi.event.decode.CsvHeader.Row;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells names from values, to choose between two rows that could each be a CSV header. */
final class CsvCells {
  private static final int MAX_YEARS_APART = 10;
  private static final Predicate<String> YEAR = Pattern.compile("(19|20)\\d\\d").asMatchPredicate();

  /** A number, a date or a time. */
  private static final Predicate<String> VALUE =
      Pattern.compile("[-+]?\\.?\\d[-+\\d.,:/ %TZeE]*").asMatchPredicate();

  private static final Predicate<String> MISSING =
      Pattern.compile("(?i)|[-?]|#?n/?a|nan|null|none").asMatchPredicate();

  private CsvCells() {}

  /** Whether it has a number, a date or a time, other than years that name columns. */
  static boolean holdsValues(Row row, List<Row> below) {
    return row.cells().stream().anyMatch(VALUE) && !namesYears(row, below);
  }

  /** Whether all its values are a run of years, above cells that are not all years too. */
  static boolean namesYears(Row row, List<Row> below) {
    List<String> years = row.cells().stream().filter(VALUE).toList();
    return years.size() > 1
        && years.stream().allMatch(YEAR)
        && IntStream.range(1, years.size())
            .map(i -> Math.abs(Integer.parseInt(years.get(i)) - Integer.parseInt(years.get(i - 1))))
            .allMatch(step -> step > 0 && step <= MAX_YEARS_APART)
        && years.stream()
            .anyMatch(year -> !column(row.cells().indexOf(year), below).stream().allMatch(YEAR));
  }

  /** Whether one of its cells stands above nothing but values. */
  static boolean headsValues(Row row, List<Row> below) {
    return IntStream.range(0, row.cells().size())
        .filter(i -> !MISSING.test(row.cells().get(i)))
        .mapToObj(i -> column(i, below))
        .anyMatch(cells -> !cells.isEmpty() && cells.stream().allMatch(VALUE));
  }

  private static List<String> column(int index, List<Row> rows) {
    return rows.stream()
        .filter(row -> index < row.cells().size() && !row.isComment())
        .map(row -> row.cells().get(index))
        .filter(MISSING.negate())
        .toList();
  }
}

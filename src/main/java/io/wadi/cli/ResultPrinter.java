package io.wadi.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.wadi.lake.query.Cells;
import io.wadi.lake.query.Dialect;
import io.wadi.lake.query.Result;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints a query's rows as they come, so that a result of any size can be printed. */
record ResultPrinter(Result result, Dialect dialect, PrintWriter out) {
  /** How many rows are held back to choose a table's widths. */
  private static final int MEASURED = 1000;

  private static final int WIDEST_PADDED = 60;

  /** NULL is an empty field, and empty text a quoted one. */
  long printCsv() throws SQLException {
    Cells cells = new Cells(result, dialect);
    CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .bufferSize(0)
            .build(out);
    csv.writeRecord(cells.names());
    long count = 0;
    for (; result.next(); count++) {
      csv.writeRecord(cells.row());
    }
    return count;
  }

  long printTable() throws SQLException {
    Cells cells = new Cells(result, dialect);
    List<List<String>> first = new ArrayList<>(List.of(printable(cells.names())));
    for (long held = 0; first.size() <= MEASURED && held < MEASURED * 1000 && result.next(); ) {
      first.add(printable(cells.row()));
      held += first.get(first.size() - 1).stream().mapToInt(String::length).sum();
    }
    int[] widths =
        IntStream.range(0, cells.names().size())
            .map(
                i ->
                    first.stream()
                        .mapToInt(row -> Math.min(width(row.get(i)), WIDEST_PADDED))
                        .max()
                        .orElse(0))
            .toArray();
    first.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    first.forEach(row -> print(row, widths, cells));
    long count = first.size() - 2L;
    for (; result.next(); count++) {
      print(printable(cells.row()), widths, cells);
    }
    return count;
  }

  private void print(List<String> row, int[] widths, Cells cells) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(row.get(i))));
      line.add(cells.isNumber(i) ? padding + row.get(i) : row.get(i) + padding);
    }
    out.println(line.toString().stripTrailing());
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }

  private static List<String> printable(List<? extends @Nullable String> row) {
    return row.stream().map(cell -> cell == null ? "NULL" : Terminal.oneLine(cell)).toList();
  }
}

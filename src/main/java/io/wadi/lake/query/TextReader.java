package io.wadi.lake.query;

import static java.util.stream.Collectors.joining;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Refusal;
import io.wadi.lake.tsql.Rowset;
import io.wadi.lake.tsql.Type;
import io.wadi.saql.syntax.Spelling;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Reads CSV, and what Synapse reads as CSV of one column: JSON lines and whole documents. */
record TextReader(Execution execution, Rowset.Csv csv) implements FileReader {
  static final int LONGEST_LINE = 16_000_000;

  private static final String AS_TEXT = "all_varchar = true";

  @Override
  public List<Rowset.Field> fieldsOf(Path file) {
    if (isOneColumn()) {
      return List.of(new Rowset.Field("C1", 1, Type.TEXT));
    }
    List<LakeTable.Column> found =
        sniff(
            file,
            "auto_type_candidates = ['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP', 'TIMESTAMPTZ'], dateformat = '%Y-%m-%d'");
    if (found.size() == 1 && found.get(0).name().matches(".*[,;\t|].*")) {
      execution.warn("the header is a single column; does the file need another FIELDTERMINATOR?");
    }
    if (csv.hasHeader() && found.stream().anyMatch(column -> column.name().matches("column\\d+"))) {
      execution.warn(
          "the header leaves a column without a name; if that line is a title, set FIRSTROW to the first line of data");
    }
    return IntStream.range(0, found.size())
        .mapToObj(
            i ->
                csv.hasHeader()
                    ? new Rowset.Field(found.get(i).name(), 0, Type.ofDuck(found.get(i).type()))
                    : new Rowset.Field("C" + (i + 1), i + 1, Type.ofDuck(found.get(i).type())))
        .toList();
  }

  @Override
  public Rows read(List<Path> paths, List<Rowset.Field> fields, boolean areInferred) {
    String from;
    List<String> columns;
    if (csv.isOneRowPerFile()) {
      from =
          "(SELECT ltrim(content, chr(65279)) AS c1, file_index FROM read_text("
              + Quote.files(paths)
              + ")) AS data";
      columns = List.of("c1");
    } else if (isOneColumn()) {
      // Only the lenient mode takes lines that end in different ways.
      from =
          call(paths, "auto_detect = false, strict_mode = false, columns = {c1: 'VARCHAR'}")
              + " WHERE ltrim(c1) <> ''";
      columns = List.of("c1");
    } else if (csv.hasHeader() && fields.stream().allMatch(field -> field.position() == 0)) {
      from = call(paths, AS_TEXT + ", union_by_name = true");
      columns = execution.columnsOf("FROM " + from).stream().map(LakeTable.Column::name).toList();
    } else {
      columns = byPosition(paths, fields);
      String types =
          columns.stream().map(name -> Quote.text(name) + ": 'VARCHAR'").collect(joining(", "));
      from = call(paths, "auto_detect = false, columns = {" + types + "}");
    }
    return new Rows(
        from,
        fields.stream()
            .map(field -> value(field, "data." + Quote.name(find(field, columns)), areInferred))
            .toList(),
        FILE_NUMBER);
  }

  private static String value(Rowset.Field field, String text, boolean isInferred) {
    String value = field.type().read(text, Type.TEXT);
    return isInferred ? Misfit.guard(field, text, value) : value;
  }

  private static String find(Rowset.Field field, List<String> columns) {
    if (field.position() > columns.size()) {
      throw new Refusal(
          "UNKNOWN_COLUMN",
          field.name()
              + " is column "
              + field.position()
              + ", but the files have "
              + columns.size(),
          "check FIELDTERMINATOR and FIRSTROW");
    }
    return field.position() > 0
        ? columns.get(field.position() - 1)
        : columns.stream()
            .filter(field.name()::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    new Refusal(
                        "UNKNOWN_COLUMN",
                        "no file's header has " + field.name(),
                        "check FIELDTERMINATOR and FIRSTROW. "
                            + Spelling.advise(field.name(), "columns", columns)));
  }

  /** From the first file that has a row, as one that ends before FIRSTROW shows no columns. */
  private List<String> byPosition(List<Path> paths, List<Rowset.Field> fields) {
    for (Path path : paths) {
      String firstRow = "SELECT 1 FROM " + call(List.of(path), AS_TEXT) + " LIMIT 1";
      if (csv.hasHeader() || execution.value(firstRow).isPresent()) {
        return sniff(path, AS_TEXT).stream().map(LakeTable.Column::name).toList();
      }
    }
    int last = fields.stream().mapToInt(Rowset.Field::position).max().orElseThrow();
    return IntStream.rangeClosed(1, last).mapToObj(position -> "c" + position).toList();
  }

  private boolean isOneColumn() {
    return csv.isOneRowPerFile() || csv.delimiter().equals(Rowset.Csv.NONE);
  }

  private List<LakeTable.Column> sniff(Path file, String options) {
    return execution.columnsOf("FROM " + call(List.of(file), options));
  }

  private String call(List<Path> paths, String options) {
    String quote = Quote.text(isOneColumn() ? "" : csv.quote());
    // With a header, FIRSTROW = 2 means the row after it.
    int skipped = Math.max(csv.firstRow() - (csv.hasHeader() ? 2 : 1), 0);
    return "read_csv(%s, delim = %s, quote = %s, escape = %3$s, comment = '', header = %s, skip = %s, encoding = %s, compression = '%s', max_line_size = %s, buffer_size = %8$s, hive_partitioning = false, %s) AS data"
        .formatted(
            Quote.files(paths),
            Quote.text(csv.delimiter()),
            quote,
            csv.hasHeader(),
            skipped,
            Quote.text(csv.encoding()),
            csv.isGzip() ? "gzip" : "auto",
            LONGEST_LINE,
            options);
  }
}

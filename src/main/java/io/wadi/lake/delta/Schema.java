package io.wadi.lake.delta;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.lake.duck.Quote;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A table's columns, whose names differ by more than letter case.
 *
 * @param columns with the partition columns among them
 */
public record Schema(List<Column> columns, List<String> partitionColumns) {
  private static final String FILE = "\"wadi file\"";

  public Schema {
    columns = List.copyOf(columns);
    partitionColumns = List.copyOf(partitionColumns);
  }

  public Optional<Column> find(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  /**
   * DuckDB's query for the rows of some files, with every column in its type.
   *
   * @param paths where each of the files lies on this machine
   */
  public String select(List<DataFile> files, List<Path> paths) {
    String nulls = "SELECT %s WHERE false";
    if (files.isEmpty()) {
      return nulls.formatted(list(columns, Schema::typedNull));
    }
    // DuckDB numbers the files, unless a column of the table hides that number by its name.
    boolean isNumbered = find("file_index").isEmpty();
    String number =
        isNumbered
            ? "file_index::BIGINT + 1"
            : "list_position(%s, \"wadi path\")"
                .formatted(Quote.manyTexts(paths.stream().map(Path::toString).toList()));
    // The union supplies the columns that were added after all of these files were written.
    return """
        SELECT %s FROM (
          SELECT *, %s AS %s FROM read_parquet(%s, union_by_name = true, hive_partitioning = false%s)
          UNION ALL BY NAME %s) AS data"""
        .formatted(
            list(columns, column -> typed(column, files)),
            number,
            FILE,
            Quote.files(paths),
            isNumbered ? "" : ", filename = 'wadi path'",
            nulls.formatted(list(dataColumns(), Schema::typedNull)));
  }

  /** Writes each item as SQL, with commas between. */
  public static <T> String list(List<T> items, Function<T, String> sql) {
    return items.stream().map(sql).collect(Collectors.joining(", "));
  }

  List<Column> dataColumns() {
    return columns.stream().filter(column -> !isPartition(column)).toList();
  }

  boolean isPartition(Column column) {
    return partitionColumns.contains(column.name());
  }

  /** Puts itself into a table's metadata. */
  ObjectNode describe(ObjectNode metadata) {
    ObjectNode struct = Log.object().put("type", "struct");
    ArrayNode fields = struct.putArray("fields");
    columns.forEach(column -> fields.add(column.toField()));
    partitionColumns.forEach(metadata.putArray("partitionColumns")::add);
    return metadata.put("schemaString", struct.toString());
  }

  /** A partition's value is looked up once for many rows, and only if the query uses it. */
  private String typed(Column column, List<DataFile> files) {
    if (!isPartition(column)) {
      return "CAST(data.%s AS %s) AS %1$s".formatted(column.quoted(), column.type());
    }
    return "CAST([%s] AS %s[])[%s] AS %s"
        .formatted(
            list(files, file -> Quote.text(file.partition().get(column.name()))),
            column.type(),
            FILE,
            column.quoted());
  }

  private static String typedNull(Column column) {
    return "CAST(NULL AS " + column.type() + ") AS " + column.quoted();
  }
}

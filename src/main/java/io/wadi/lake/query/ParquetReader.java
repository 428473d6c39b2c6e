package io.wadi.lake.query;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.tsql.Rowset;
import io.wadi.lake.tsql.Type;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** As in Synapse, a column is found by its exact name, and is NULL in a file that lacks it. */
record ParquetReader(Execution execution) implements FileReader {
  @Override
  public List<Rowset.Field> fieldsOf(Path file) {
    return execution.columnsOf("FROM " + call(List.of(file), "")).stream()
        .map(column -> new Rowset.Field(column.name(), 0, Type.ofDuck(column.type())))
        .toList();
  }

  @Override
  public Rows read(List<Path> paths, List<Rowset.Field> fields, boolean areInferred) {
    Map<String, String> stored = new LinkedHashMap<>();
    execution
        .columnsOf("FROM " + call(paths, ""))
        .forEach(column -> stored.put(column.name(), column.type()));
    List<String> values =
        fields.stream().map(field -> value(field, stored.get(field.name()))).toList();
    List<String> asked = fields.stream().map(Rowset.Field::name).toList();
    for (String name : stored.keySet()) {
      if (!asked.contains(name) && asked.stream().anyMatch(name::equalsIgnoreCase)) {
        execution.warn(
            "the files spell a column " + name + ", so in any other letter case it is NULL");
      } else if (!asked.contains(name) && areInferred) {
        execution.warn(
            "the column " + name + " is left out, as the first file lacks it; name it in WITH");
      }
    }
    if (stored.keySet().stream().noneMatch("file_index"::equalsIgnoreCase)) {
      return new Rows(call(paths, ""), values, FILE_NUMBER);
    }
    String list = Quote.manyTexts(paths.stream().map(Path::toString).toList());
    return new Rows(
        call(paths, ", filename = 'wadi file'"),
        values,
        "list_position(" + list + ", \"wadi file\")");
  }

  private static String value(Rowset.Field field, @Nullable String storedType) {
    return storedType == null
        ? "NULL"
        : field.type().read("data." + Quote.name(field.name()), Type.ofDuck(storedType));
  }

  private static String call(List<Path> paths, String options) {
    return "read_parquet("
        + Quote.files(paths)
        + ", union_by_name = true, hive_partitioning = false"
        + options
        + ") AS data";
  }
}

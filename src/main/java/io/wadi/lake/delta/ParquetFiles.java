package io.wadi.lake.delta;

import io.wadi.event.OperatorException;
import io.wadi.lake.duck.Quote;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes rows as data files for one version of a table, which their names say. */
final class ParquetFiles {
  private static final int MOST_PARTITIONS = 10_000;
  private static final int LONGEST_FOLDER = 120;
  private static final Pattern NAME =
      Pattern.compile("(?:.*/)?part-v(\\d{1,18})-[-\\w]{36}\\.parquet");
  private static final String OPTIONS =
      "FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE 250_000, RETURN_STATS";
  private static final int ROW_GROUP_MB = 64;

  /** Each partition that is being written gathers a row group in memory, so they share this. */
  private static final int ALL_ROW_GROUPS_MB = 512;

  private record Written(Path file, long rows) {}

  private final DeltaTable table;
  private final long version;
  private final Workspace work;
  private final Clock clock;
  private long rows;

  ParquetFiles(DeltaTable table, long version, Workspace work, Clock clock) {
    this.table = table;
    this.version = version;
    this.work = work;
    this.clock = clock;
  }

  /** The version that a file was written for; the largest there is if another program wrote it. */
  static long versionOf(String path) {
    Matcher name = NAME.matcher(path);
    return name.matches() ? Long.parseLong(name.group(1)) : Long.MAX_VALUE;
  }

  long rowsWritten() {
    return rows;
  }

  /** Spreads a query's rows over their partitions. */
  List<DataFile> write(Schema schema, String query) {
    List<String> keys = schema.partitionColumns();
    if (keys.isEmpty()) {
      return write(schema, "(" + query + ")", Map.of());
    }
    // DuckDB sees only a number for each partition, so no value can steer where it writes.
    work.execute(
        "CREATE OR REPLACE TEMP TABLE partitions AS SELECT row_number() OVER () - 1 AS \"wadi part\", * FROM (SELECT DISTINCT %s FROM (%s) LIMIT %s)"
            .formatted(Schema.list(keys, Quote::name), query, MOST_PARTITIONS + 1));
    List<Map<String, String>> partitions =
        work.query(
            "SELECT COLUMNS(*)::VARCHAR FROM partitions ORDER BY partitions.\"wadi part\"",
            row -> partition(keys, row));
    if (partitions.size() > MOST_PARTITIONS) {
      throw new OperatorException(
          "TOO_MANY_PARTITIONS",
          "the new rows have more than %s values of %s; partition by something coarser"
              .formatted(MOST_PARTITIONS, keys));
    }
    if (partitions.size() <= 1) {
      return partitions.isEmpty() ? List.of() : write(schema, "(" + query + ")", partitions.get(0));
    }
    String numbered =
        "SELECT %s, \"wadi part\" FROM (%s) AS data JOIN partitions ON %s"
            .formatted(
                Schema.list(schema.dataColumns(), Column::quoted),
                query,
                keys.stream()
                    .map(
                        key ->
                            "data.%s IS NOT DISTINCT FROM partitions.%1$s"
                                .formatted(Quote.name(key)))
                    .collect(Collectors.joining(" AND ")));
    return copy(schema, numbered, partitions.size(), "PARTITION_BY (\"wadi part\")").stream()
        .map(written -> upload(written, keys, partitions.get(numberOf(written.file()))))
        .toList();
  }

  /** Writes rows that all belong to one partition. */
  List<DataFile> write(Schema schema, String relation, Map<String, String> partition) {
    String query =
        "SELECT %s FROM %s"
            .formatted(
                Schema.list(
                    schema.dataColumns(),
                    column -> "CAST(%s AS %s) AS %1$s".formatted(column.quoted(), column.type())),
                relation);
    return copy(schema, query, 1, "FILE_SIZE_BYTES '512MB'").stream()
        .map(written -> upload(written, schema.partitionColumns(), partition))
        .toList();
  }

  private List<Written> copy(Schema schema, String query, int partitions, String layout) {
    // DuckDB's dictionary takes the two zeros for one value, and gives both the sign of the first.
    String options = OPTIONS + (hasBothZeros(schema, query) ? ", DICTIONARY_SIZE_LIMIT 0" : "");
    int rowGroup = Math.max(1, Math.min(ROW_GROUP_MB, ALL_ROW_GROUPS_MB / partitions));
    String copy =
        "COPY (%s) TO %s (%s, ROW_GROUP_SIZE_BYTES '%sMB', %s)"
            .formatted(query, Quote.text(work.newPath().toString()), options, rowGroup, layout);
    return work.query(copy, row -> new Written(Path.of(row.getString(1)), row.getLong(2))).stream()
        .filter(written -> written.rows() > 0)
        .toList();
  }

  private boolean hasBothZeros(Schema schema, String query) {
    List<Column> floats =
        schema.dataColumns().stream().filter(each -> each.type().matches("DOUBLE|FLOAT")).toList();
    String mixed = "bool_or(%s = 0 AND signbit(%1$s)) AND bool_or(%1$s = 0 AND NOT signbit(%1$s))";
    String tests = Schema.list(floats, column -> mixed.formatted(column.quoted()));
    return !floats.isEmpty()
        && work.count("(SELECT 1 FROM (%s) HAVING list_bool_or([%s]))".formatted(query, tests)) > 0;
  }

  private DataFile upload(Written written, List<String> keys, Map<String, String> partition) {
    String path =
        keys.stream().map(key -> folder(key, partition)).collect(Collectors.joining())
            + ("part-v" + version + "-" + UUID.randomUUID() + ".parquet");
    long size = work.upload(written.file(), table.folder() + path);
    rows += written.rows();
    String stats = Log.object().put("numRecords", written.rows()).toString();
    return new DataFile(path, size, clock.instant(), partition, stats);
  }

  /** Only a label, since the log holds the value; so a long one can be cut short. */
  private static String folder(String key, Map<String, String> partition) {
    String value = partition.getOrDefault(key, "__HIVE_DEFAULT_PARTITION__");
    String name = DataFile.escape(key) + "=" + DataFile.escape(value);
    String cut = name.substring(0, Math.min(name.length(), LONGEST_FOLDER));
    return cut.replaceAll("%.?$", "").replaceAll("\\.$", "%2E") + "/";
  }

  private static Map<String, String> partition(List<String> keys, ResultSet row)
      throws SQLException {
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      String value = row.getString(i + 2);
      if (value != null && !value.isEmpty()) {
        values.put(keys.get(i), value);
      }
    }
    return values;
  }

  private static int numberOf(Path file) {
    String folder = file.getName(file.getNameCount() - 2).toString();
    return Integer.parseInt(folder.substring(folder.indexOf('=') + 1));
  }
}

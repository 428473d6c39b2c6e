package io.wadi.cli;

import io.wadi.camel.TableEndpoint;
import io.wadi.event.Shape;
import picocli.CommandLine.Option;

/** The table that a command writes, and how. */
final class TableOptions {
  @Option(
      names = "--table",
      paramLabel = "NAME",
      required = true,
      description = "The table, with its schema if need be; created if missing.")
  private String name = "";

  @Option(
      names = "--key",
      paramLabel = "COLUMNS",
      description = "Upserts by these columns, separated by commas.")
  private String key = "";

  @Option(names = "--no-create", description = "Refuses a missing table.")
  private boolean neverCreate;

  @Option(
      names = "--index",
      paramLabel = "KIND",
      description = "For a new table: none (default), clustered, nonclustered or columnstore.")
  private String index = "none";

  @Option(
      names = "--index-columns",
      paramLabel = "COLUMNS",
      description = "The columns of that index.")
  private String indexColumns = "";

  @Option(
      names = "--on-error",
      paramLabel = "POLICY",
      description = "For a row that the table refuses: dead-letter (default), retry or drop.")
  private String onError = "dead-letter";

  @Option(
      names = "--on-duplicate",
      paramLabel = "POLICY",
      description = "For a duplicate key: error (default) or skip.")
  private String onDuplicate = "error";

  @Option(
      names = "--max-batch-count",
      paramLabel = "N",
      description = "The most rows in one bulk write (default: 10000).")
  private int maxBatchCount = 10_000;

  /** The same however the name is quoted, and whether or not the usual schema is spelled out. */
  String identity(String url) {
    String usual = url.strip().startsWith("jdbc:sqlserver:") ? "dbo" : "public";
    return Shape.fold(name).replaceAll("[\\[\\]\"]", "").replaceFirst("^" + usual + "\\.", "");
  }

  TableEndpoint endpoint() {
    TableEndpoint table = new TableEndpoint(name);
    table.setKey(key);
    table.setCreate(!neverCreate);
    table.setIndex(index);
    table.setIndexColumns(indexColumns);
    table.setOnError(onError);
    table.setOnDuplicate(onDuplicate);
    table.setMaxBatchCount(maxBatchCount);
    return table;
  }
}

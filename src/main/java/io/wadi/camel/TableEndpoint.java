package io.wadi.camel;

import io.wadi.event.ConfigurationException;
import io.wadi.event.Shape;
import io.wadi.job.Batch;
import io.wadi.job.Options;
import io.wadi.job.Target;
import io.wadi.sql.TableSettings;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.jspecify.annotations.Nullable;

/** Stages the rows of one output for a table. They are written by the commit step. */
@UriEndpoint(
    scheme = "wadi-table",
    title = "Wadi Table",
    syntax = "wadi-table:table",
    producerOnly = true)
public final class TableEndpoint extends StepEndpoint {
  /** The query's INTO name; needed when the query has several. */
  @UriParam private @Nullable String output;

  /** Columns, separated by commas, by which a row replaces an earlier one. Inserts unless set. */
  @UriParam private String key = "";

  /** Whether a missing table is created, with its schema. */
  @UriParam(defaultValue = "true")
  private boolean create = true;

  /**
   * The index of a table that Wadi creates. On PostgreSQL and H2, clustered and nonclustered are an
   * ordinary index, and columnstore is none.
   */
  @UriParam(defaultValue = "none", enums = "none,clustered,nonclustered,columnstore")
  private String index = "none";

  /** The columns of that index, separated by commas. */
  @UriParam private String indexColumns = "";

  /**
   * What becomes of a row that the table refuses. With retry, the job holds its position until the
   * table is changed.
   */
  @UriParam(defaultValue = "dead-letter", enums = "dead-letter,retry,drop")
  private String onError = "dead-letter";

  /** Whether a duplicate key follows onError, or is skipped and counted as dropped. */
  @UriParam(defaultValue = "error", enums = "error,skip")
  private String onDuplicate = "error";

  /** The most rows in one bulk write. A transaction may hold several. */
  @UriParam(defaultValue = "10000")
  private int maxBatchCount = 10_000;

  /** The table's name, perhaps after its schema. */
  public TableEndpoint(String table) {
    super("wadi-table", table);
  }

  Target target(List<String> outputs) {
    if (output == null && outputs.size() > 1) {
      throw new ConfigurationException(
          "BAD_ROUTE", label() + " must say which output it takes: " + String.join(", ", outputs));
    }
    return new Target(
        output == null ? outputs.get(0) : Shape.fold(output),
        new TableSettings(
            name(),
            Options.list(key),
            create,
            index(),
            Options.list(indexColumns),
            onError(),
            onDuplicate(),
            maxBatchCount()));
  }

  Optional<String> output() {
    return Optional.ofNullable(output).map(Shape::fold);
  }

  List<Runnable> optionChecks() {
    return List.of(this::index, this::onError, this::onDuplicate, this::maxBatchCount);
  }

  private TableSettings.Index index() {
    return Options.choice("index", index, TableSettings.Index.class);
  }

  private TableSettings.OnError onError() {
    return Options.choice("the error policy", onError, TableSettings.OnError.class);
  }

  private TableSettings.OnDuplicate onDuplicate() {
    return Options.choice("the duplicate policy", onDuplicate, TableSettings.OnDuplicate.class);
  }

  private int maxBatchCount() {
    if (maxBatchCount < 1) {
      throw new ConfigurationException("BAD_OPTION", "the maximum batch count must be at least 1");
    }
    return maxBatchCount;
  }

  @Override
  void apply(Exchange exchange) {
    if (output == null) {
      Batches.requireOwnBody(
          exchange, label(), "set its option 'output' to write the query's rows");
    }
    Batch batch = Batches.require(exchange);
    batch.stage(target(batch.plan().outputNames()));
  }

  public void setOutput(String output) {
    this.output = output;
  }

  public void setKey(String key) {
    this.key = key;
  }

  public void setCreate(boolean create) {
    this.create = create;
  }

  public void setIndex(String index) {
    this.index = index;
  }

  public void setIndexColumns(String indexColumns) {
    this.indexColumns = indexColumns;
  }

  public void setOnError(String onError) {
    this.onError = onError;
  }

  public void setOnDuplicate(String onDuplicate) {
    this.onDuplicate = onDuplicate;
  }

  public void setMaxBatchCount(int maxBatchCount) {
    this.maxBatchCount = maxBatchCount;
  }
}

package io.wadi.lake.curate;

import io.wadi.job.Options;
import io.wadi.lake.curate.scan.Pivot;
import io.wadi.lake.delta.DeltaTable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is to be curated, and how.
 *
 * @param partitionBy null to keep the dataset's, or for a new one to go by date
 * @param retention how long a replaced file stays for the readers that may still use it
 */
public record Curation(
    RawPattern from,
    DeltaTable dataset,
    @Nullable UserQuery query,
    List<Pivot> pivots,
    @Nullable List<String> partitionBy,
    Duration retention) {

  /** As long as Spark's {@code VACUUM} keeps them. */
  public static final String DEFAULT_RETENTION = "7d";

  /** Reads the settings as routes and commands spell them. */
  public static Curation of(
      String from,
      DeltaTable dataset,
      @Nullable UserQuery query,
      String pivots,
      String partitionBy,
      String retention) {
    return new Curation(
        new RawPattern(from),
        dataset,
        query,
        Options.list(pivots).stream().map(Pivot::parse).toList(),
        partitionBy.isBlank()
            ? null
            : Options.list(partitionBy.equalsIgnoreCase("none") ? "" : partitionBy),
        Options.duration("the retention", retention));
  }
}

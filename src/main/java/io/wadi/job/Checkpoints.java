package io.wadi.job;

import io.wadi.event.Partition;
import io.wadi.source.Source;
import io.wadi.sql.Claim;
import io.wadi.sql.ClaimRequest;
import io.wadi.sql.Database;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where a job keeps its progress: the database that it writes to.
 *
 * @param lease how long a silent instance keeps the job from a standby
 */
public record Checkpoints(String job, Plan plan, Database database, Duration lease)
    implements AutoCloseable {
  /** Under the earlier job's name, if this one is named after a file or folder that has moved. */
  public Checkpoints following(Map<String, Source> sources) {
    Source first = sources.values().iterator().next();
    return new Checkpoints(DefaultName.followed(job, first, database), plan, database, lease);
  }

  void checkTables() {
    plan.definition().targets().forEach(target -> plan.check(database, target));
  }

  /** Has to come before a claim, which replaces the definition that tells the earlier order. */
  void checkInputs() {
    database
        .definition(job)
        .map(stored -> List.copyOf(JobDefinition.fromJson(stored).encodings().keySet()))
        .ifPresent(
            earlier ->
                plan.storedPositions()
                    .requireSameFirst(earlier, () -> StoredPositions.inputsOf(database, job)));
  }

  @Override
  public void close() {
    database.close();
    plan.close();
  }

  /** Empty while another instance holds the lane. */
  Optional<QueryGeneration> restore(
      String lane,
      List<Partition> partitions,
      Function<Claim, RunningQuery> recovery,
      JobStatus.Lane status,
      Runnable onChange) {
    checkInputs();
    Optional<Claim> claimed =
        database.claim(new ClaimRequest(job, lane, plan.definition().toJson(), lease));
    return claimed.map(
        claim -> {
          try {
            return new QueryGeneration(
                lane, plan, claim, recovery.apply(claim), partitions, status, onChange);
          } catch (RuntimeException | Error e) {
            claim.close();
            throw e;
          }
        });
  }
}

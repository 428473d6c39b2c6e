package io.wadi.sql;

import static io.wadi.sql.StoredText.escape;
import static io.wadi.sql.StoredText.unescape;

import io.wadi.event.Partition;
import io.wadi.event.Position;
import io.wadi.sql.dialect.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs in a database, for those who look after them. It takes no lease. */
final class StoredJobs {
  private static final String OF_JOB = " WHERE job_key = ?";

  private record LaneRow(Counts totals, long commits, @Nullable OffsetDateTime committed) {}

  private StoredJobs() {}

  static List<String> names(Session session) throws SQLException {
    return OwnTables.find(session, OwnTables.JOBS).isEmpty()
        ? List.of()
        : session.query("SELECT job FROM wadi_jobs", row -> unescape(row.getString(1))).stream()
            .sorted()
            .toList();
  }

  static List<Move> reset(
      Session session, String job, Function<Map<Partition, Position>, List<Move>> plan)
      throws SQLException {
    if (OwnTables.definition(session, job).isEmpty()) {
      return plan.apply(Map.of());
    }
    Lane lane = new Lane("", job, "");
    Checkpoint checkpoint = new Checkpoint(session, lane, "");
    session.connection().setAutoCommit(false);
    session.dialect().begin(session);
    // Tables are locked in the order of a commit, which this waits for.
    session.update("UPDATE wadi_positions SET mark = mark" + OF_JOB, lane.jobKey());
    List<Move> moves = plan.apply(checkpoint.positions());
    for (Move move : moves) {
      checkpoint.store(Map.of(move.partition(), move.to()));
      record(session, lane, move);
    }
    if (!moves.isEmpty()) {
      fence(session, lane, moves);
    }
    session.dialect().commit(session);
    session.connection().setAutoCommit(true);
    return moves;
  }

  /**
   * State that has seen the repeated events goes, and is built again up to the new position. It is
   * deleted after the fence too, since a commit of state alone may have come in between.
   */
  private static void fence(Session session, Lane lane, List<Move> moves) throws SQLException {
    forgetState(session, lane, moves);
    session.update("UPDATE wadi_checkpoints SET owner = ''" + OF_JOB, lane.jobKey());
    forgetState(session, lane, moves);
    session.update("UPDATE wadi_leases SET owner = '', expires = 0" + OF_JOB, lane.jobKey());
  }

  private static void forgetState(Session session, Lane lane, List<Move> moves)
      throws SQLException {
    for (Move move : moves) {
      if (move.repeats()) {
        session.update(
            "DELETE FROM wadi_state" + OF_JOB + " AND lane_key IN (?, ?)",
            lane.jobKey(),
            lane.key(),
            StoredText.key(move.partition().id()));
      }
    }
  }

  private static void record(Session session, Lane lane, Move move) throws SQLException {
    session.update(
        """
        INSERT INTO wadi_resets (job_key, reset_at, input_name, partition_id, next_position, effect)
        VALUES (?, %s, ?, ?, ?, ?)"""
            .formatted(session.dialect().vocabulary().now()),
        lane.jobKey(),
        escape(move.partition().input(), session),
        escape(move.partition().id(), session),
        move.to().next(),
        escape(move.effect(), session));
  }

  static Optional<StoredJob> read(Session session, String job) throws SQLException {
    if (OwnTables.definition(session, job).isEmpty()) {
      return Optional.empty();
    }
    Lane lane = new Lane("", job, "");
    List<LaneRow> lanes =
        session.query("SELECT * FROM wadi_checkpoints" + OF_JOB, StoredJobs::lane, lane.jobKey());
    String leases = "SELECT COUNT(*) FROM wadi_leases" + OF_JOB + " AND expires > ";
    String letters = "SELECT COUNT(*) FROM wadi_dead_letters" + OF_JOB + " AND replayed_at IS ";
    return Optional.of(
        new StoredJob(
            job,
            lanes.stream().map(LaneRow::totals).reduce(Counts.ZERO, Counts::plus),
            lanes.stream().mapToLong(LaneRow::commits).sum(),
            lanes.stream()
                .flatMap(row -> Stream.ofNullable(row.committed()))
                .map(OffsetDateTime::toInstant)
                .max(Comparator.naturalOrder())
                .orElse(null),
            session.number(leases + session.dialect().vocabulary().clockMillis(), lane.jobKey())
                > 0,
            new Checkpoint(session, lane, "").positions(),
            session.number(letters + "NULL", lane.jobKey()),
            session.number(letters + "NOT NULL", lane.jobKey()),
            session.query(
                "SELECT * FROM wadi_resets" + OF_JOB + " ORDER BY id",
                StoredJobs::pastReset,
                lane.jobKey())));
  }

  private static LaneRow lane(ResultSet row) throws SQLException {
    return new LaneRow(
        new Counts(
            row.getLong("total_read"),
            row.getLong("total_written"),
            row.getLong("total_filtered"),
            row.getLong("total_dropped"),
            row.getLong("total_dead_lettered")),
        row.getLong("version"),
        row.getObject("committed_at", OffsetDateTime.class));
  }

  private static StoredJob.Reset pastReset(ResultSet row) throws SQLException {
    return new StoredJob.Reset(
        row.getObject("reset_at", OffsetDateTime.class).toInstant(),
        new Partition(
            unescape(row.getString("input_name")), unescape(row.getString("partition_id"))),
        row.getLong("next_position"),
        unescape(row.getString("effect")));
  }
}

package io.wadi.sql;

import static io.wadi.sql.StoredText.escape;
import static io.wadi.sql.StoredText.unescape;

import io.wadi.event.DeadLetter;
import io.wadi.event.Origin;
import io.wadi.event.Struct;
import io.wadi.event.ValueCodec;
import io.wadi.sql.dialect.Session;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements on the table of dead letters. */
final class LetterTable {
  private static final int PAGE_LETTERS = 1000;
  private static final int PAGE_BYTES = 8 << 20;
  private static final int FETCH_LETTERS = 50;
  private static final String WAITING = " WHERE id = ? AND replayed_at IS NULL";

  private LetterTable() {}

  static void insert(Session session, Lane lane, List<DeadLetter> letters) throws SQLException {
    String insert =
        """
        INSERT INTO wadi_dead_letters (format, job_key, job, created_at, stage, input_name,
          output_name, position, reason, payload, detail)
        VALUES (?, ?, ?, %s, ?, ?, ?, ?, ?, ?, ?)"""
            .formatted(session.dialect().vocabulary().now());
    String job = escape(lane.job(), session);
    List<@Nullable Object[]> page = new ArrayList<>();
    for (DeadLetter letter : letters) {
      Origin.Plain origin = Origin.Plain.of(letter.origin());
      page.add(
          new Object[] {
            OwnTables.FORMAT,
            lane.jobKey(),
            job,
            letter.stage().name(),
            letter.input() == null ? null : escape(letter.input(), session),
            letter.output() == null ? null : escape(letter.output(), session),
            escape(origin.position(), session),
            escape(letter.reason(), session),
            origin.payload(),
            detail(origin, letter.row())
          });
      if (page.size() == FETCH_LETTERS) {
        session.updateEach(insert, page);
        page.clear();
      }
    }
    session.updateEach(insert, page);
  }

  /** What a replay needs beside the payload, which has its own column for people to read. */
  private static byte[] detail(Origin.Plain origin, @Nullable Struct row) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      ValueCodec.writeOrigin(new Origin.Plain(origin.envelope(), new byte[0]), out);
      ValueCodec.write(row, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Zero when there are no letters, or no table for them. */
  static long lastId(Session session) throws SQLException {
    return exists(session) ? session.number("SELECT MAX(id) FROM wadi_dead_letters") : 0;
  }

  /** The first letters not yet replayed in a range of ids, as many as are easy to hold. */
  static List<StoredLetter> page(Session session, @Nullable String job, long after, long last)
      throws SQLException {
    String select =
        """
        SELECT * FROM wadi_dead_letters WHERE id > ? AND id <= ? AND replayed_at IS NULL %s
        ORDER BY id OFFSET 0 ROWS FETCH NEXT %s ROWS ONLY"""
            .formatted(job == null ? "" : "AND job_key = ?", PAGE_LETTERS);
    return fetch(session, select, parameters(job, after, last));
  }

  /** Ordered by the whole index, or H2 and PostgreSQL would sort. */
  static List<StoredLetter> newest(Session session, @Nullable String job, long before, int limit)
      throws SQLException {
    String select =
        """
        SELECT * FROM wadi_dead_letters WHERE id < ? AND %s
        OFFSET 0 ROWS FETCH NEXT %s ROWS ONLY"""
            .formatted(waitingInOrder(job), Math.min(limit, PAGE_LETTERS));
    return exists(session) ? fetch(session, select, parameters(job, before)) : List.of();
  }

  static long count(Session session, @Nullable String job, int limit) throws SQLException {
    String select =
        """
        SELECT COUNT(*) FROM (SELECT id FROM wadi_dead_letters WHERE %s
          OFFSET 0 ROWS FETCH NEXT %s ROWS ONLY) waiting"""
            .formatted(waitingInOrder(job), limit);
    return exists(session) ? session.number(select, parameters(job)) : 0;
  }

  static Optional<StoredLetter> find(Session session, long id) throws SQLException {
    return exists(session)
        ? fetch(session, "SELECT * FROM wadi_dead_letters" + WAITING, id).stream().findFirst()
        : Optional.empty();
  }

  static void forEachRefusal(Session session, String job, Consumer<DeadLetter> each)
      throws SQLException {
    String select =
        "SELECT * FROM wadi_dead_letters WHERE job_key = ? AND replayed_at IS NULL AND stage = ?";
    session.forEach(
        select,
        FETCH_LETTERS,
        row -> each.accept(read(row).letter()),
        StoredText.key(job),
        DeadLetter.Stage.TABLE.name());
  }

  /**
   * Removes a page at a time, by the database's clock and never a letter of another format.
   *
   * @return how many of them had not been replayed
   */
  static long removeOld(Session session, String job, Duration retention) throws SQLException {
    String clock = "SELECT " + session.dialect().vocabulary().clockMillis();
    OffsetDateTime before =
        Instant.ofEpochMilli(session.number(clock)).minus(retention).atOffset(ZoneOffset.UTC);
    String old = "job_key = ? AND format = " + OwnTables.FORMAT + " AND created_at < ?";
    String page =
        """
        SELECT MAX(id) FROM (SELECT id FROM wadi_dead_letters WHERE %s
          ORDER BY id OFFSET 0 ROWS FETCH NEXT %s ROWS ONLY) oldest"""
            .formatted(old, PAGE_LETTERS);
    String delete = "DELETE FROM wadi_dead_letters WHERE " + old + " AND id <= ?";
    String key = StoredText.key(job);
    long waiting = 0;
    for (long last; (last = session.number(page, key, before)) > 0; ) {
      waiting += session.update(delete + " AND replayed_at IS NULL", key, before, last);
      session.update(delete, key, before, last);
    }
    return waiting;
  }

  /** False when the letter has been replayed. */
  static boolean rewrite(Session session, long id, Origin.Plain origin, @Nullable Struct row)
      throws SQLException {
    String update = "UPDATE wadi_dead_letters SET payload = ?, detail = ?" + WAITING;
    return session.update(update, origin.payload(), detail(origin, row), id) == 1;
  }

  private static String waitingInOrder(@Nullable String job) {
    return job == null
        ? "replayed_at IS NULL ORDER BY replayed_at, id DESC"
        : "replayed_at IS NULL AND job_key = ? ORDER BY job_key, replayed_at, id DESC";
  }

  private static Object[] parameters(@Nullable String job, Object... first) {
    return Stream.concat(Stream.of(first), Stream.ofNullable(job).map(StoredText::key)).toArray();
  }

  private static boolean exists(Session session) throws SQLException {
    return OwnTables.find(session, OwnTables.DEAD_LETTERS).isPresent();
  }

  private static List<StoredLetter> fetch(Session session, String select, Object... parameters)
      throws SQLException {
    List<StoredLetter> page = new ArrayList<>();
    // Outside a transaction, PostgreSQL's driver would fetch all rows at once.
    session.connection().setAutoCommit(false);
    try (PreparedStatement statement = session.connection().prepareStatement(select)) {
      statement.setFetchSize(FETCH_LETTERS);
      Session.bind(statement, parameters);
      try (ResultSet row = statement.executeQuery()) {
        for (long bytes = 0; bytes < PAGE_BYTES && row.next(); ) {
          StoredLetter letter = read(row);
          page.add(letter);
          bytes += letter.letter().origin().payload().length;
        }
      }
    }
    session.connection().setAutoCommit(true);
    return page;
  }

  private static StoredLetter read(ResultSet row) throws SQLException {
    long id = row.getLong("id");
    OwnTables.requireKnown(row.getInt("format"), "dead letter " + id);
    String input = row.getString("input_name");
    String output = row.getString("output_name");
    try (DataInputStream detail =
        new DataInputStream(new ByteArrayInputStream(row.getBytes("detail")))) {
      return new StoredLetter(
          id,
          unescape(row.getString("job")),
          row.getObject("created_at", OffsetDateTime.class).toInstant(),
          new DeadLetter(
              DeadLetter.Stage.valueOf(row.getString("stage")),
              input == null ? null : unescape(input),
              output == null ? null : unescape(output),
              unescape(row.getString("reason")),
              new Origin.Plain(ValueCodec.readOrigin(detail).envelope(), row.getBytes("payload")),
              (Struct) ValueCodec.read(detail)));
    } catch (IOException e) {
      throw new SQLException("dead letter " + id + " is damaged", e);
    }
  }

  /** For each letter, 1 if this call marked it and 0 if another replay had. */
  static int[] markReplayed(Session session, List<Long> ids) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    ids.forEach(id -> rows.add(new Object[] {id}));
    String now = session.dialect().vocabulary().now();
    return session.updateEach("UPDATE wadi_dead_letters SET replayed_at = " + now + WAITING, rows);
  }

  static int[] updateReasons(Session session, Map<Long, String> reasons) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Map.Entry<Long, String> entry : reasons.entrySet()) {
      rows.add(new Object[] {escape(entry.getValue(), session), entry.getKey()});
    }
    return session.updateEach("UPDATE wadi_dead_letters SET reason = ?" + WAITING, rows);
  }
}

package io.wadi.sql;

import io.wadi.event.Threads;
import io.wadi.sql.dialect.Fault;
import io.wadi.sql.dialect.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says which instance should write a lane. No promise rests on it.
 *
 * <p>A lease is live until it runs out by the database's clock, or until the connection that renews
 * it is gone, as after {@code kill -9}. Every statement here commits by itself, so an instance that
 * freezes holds no lock on it.
 */
final class Lease implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final String ROW = " WHERE job_key = ? AND lane_key = ?";

  private final Connector connector;
  private final Lane lane;
  private final Duration length;
  private final String owner = newOwner();
  private final ScheduledExecutorService heartbeat =
      Executors.newSingleThreadScheduledExecutor(Threads.daemons("wadi-lease"));

  private @Nullable Session session;
  private boolean released;

  /** A lease as stored. Nobody holds one whose owner is empty. */
  private record Holder(String laneKey, String owner, long expires, boolean expired) {}

  private Lease(Connector connector, Lane lane, Duration length) {
    this.connector = connector;
    this.lane = lane;
    this.length = length;
  }

  static String newOwner() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  /** Opens a connection of its own only when the lane looks free. */
  static Optional<Lease> take(Connector connector, Session shared, Lane lane, ClaimRequest request)
      throws SQLException {
    Holder last = null;
    for (Holder holder : holders(shared, lane)) {
      boolean same = holder.laneKey().equals(lane.key());
      if ((same || lane.overlaps(holder.laneKey())) && isLive(shared, holder)) {
        return Optional.empty();
      }
      last = same ? holder : last;
    }
    if (last == null) {
      last = new Holder(lane.key(), "", 0, true);
      shared.insertIfAbsent(
          "INSERT INTO wadi_leases VALUES (?, ?, '', 0)", lane.jobKey(), lane.key());
    }
    Lease lease = new Lease(connector, lane, request.lease());
    boolean taken = false;
    try {
      taken = lease.replace(last) && lease.evictOthers(shared);
      return taken ? Optional.of(lease) : Optional.empty();
    } finally {
      if (!taken) {
        lease.close();
      }
    }
  }

  private static List<Holder> holders(Session session, Lane lane) throws SQLException {
    return session.query(
        "SELECT lane_key, owner, expires, %s FROM wadi_leases WHERE job_key = ?"
            .formatted(session.dialect().vocabulary().clockMillis()),
        row ->
            new Holder(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getLong(3) <= row.getLong(4)),
        lane.jobKey());
  }

  private static boolean isLive(Session session, Holder holder) throws SQLException {
    return !holder.expired()
        && session.dialect().marks(session).isCarried(StoredText.mark(holder.owner()));
  }

  private synchronized boolean replace(Holder last) throws SQLException {
    String take = "UPDATE wadi_leases SET owner = ?, expires = " + expiry() + ROW;
    return session()
            .update(
                take + " AND (owner = '' OR (owner = ? AND expires = ?))",
                owner,
                lane.jobKey(),
                lane.key(),
                last.owner(),
                last.expires())
        == 1;
  }

  /**
   * Looks again, now that others can see this lease, so that two layouts never both go ahead. A
   * frozen writer of any lane is ended too, since it may hold locks that this lane needs.
   */
  private boolean evictOthers(Session shared) throws SQLException {
    for (Holder holder : holders(shared, lane)) {
      boolean overlaps = lane.overlaps(holder.laneKey());
      if (overlaps && isLive(shared, holder)) {
        return false;
      }
      boolean lapsed = holder.expired() && !holder.owner().isEmpty();
      if (overlaps || (lapsed && !holder.laneKey().equals(lane.key()))) {
        int revoked =
            shared.update(
                "UPDATE wadi_leases SET owner = '', expires = 0" + ROW + " AND expires = ?",
                lane.jobKey(),
                holder.laneKey(),
                holder.expires());
        if (revoked == 1) {
          endWriters(shared, holder.laneKey());
        } else if (overlaps) {
          return false;
        }
      }
    }
    return true;
  }

  /** Ends the connections that wrote a lane before, where the login has the right to. */
  void endWriters(Session using, String laneKey) throws SQLException {
    try {
      using.dialect().marks(using).endCarriers(lane.writerMark(laneKey));
    } catch (SQLException e) {
      if (using.dialect().classify(e) == Fault.OUTAGE) {
        throw e;
      }
      LOG.warn(
          "Could not end an earlier writer of {}, and may have to wait for its locks: {}",
          lane,
          using.dialect().explain(e));
    }
  }

  Lane lane() {
    return lane;
  }

  /** Differs for every lease that is ever taken. */
  String owner() {
    return owner;
  }

  /** Renews in the background from now on, and reports when another instance has taken over. */
  @SuppressWarnings("FutureReturnValueIgnored") // A beat throws nothing, and ends with close.
  void keepAlive(Runnable onLoss) {
    long period = Math.max(length.toMillis() / 4, 1);
    Runnable beat =
        () -> {
          try {
            if (!renew()) {
              onLoss.run();
            }
          } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not renew the lease of {}", lane, e);
          }
        };
    heartbeat.scheduleWithFixedDelay(beat, period, period, TimeUnit.MILLISECONDS);
  }

  /** False when the lease is no longer ours. */
  synchronized boolean renew() throws SQLException {
    boolean fresh = session == null;
    try {
      return !released && updateOwn(session(), "expires = " + expiry());
    } catch (SQLException e) {
      disconnect();
      if (fresh) {
        throw e;
      }
      // The old connection may have died long ago, which says nothing about the database now.
      return renew();
    }
  }

  private boolean updateOwn(Session using, String change) throws SQLException {
    String update = "UPDATE wadi_leases SET " + change + ROW + " AND owner = ?";
    return using.update(update, lane.jobKey(), lane.key(), owner) == 1;
  }

  private String expiry() {
    return connector.dialect().vocabulary().clockMillis() + " + " + length.toMillis();
  }

  private Session session() throws SQLException {
    if (session == null) {
      session = connector.open();
      session.setTimeout(PATIENCE);
      connector.dialect().marks(session).carry(StoredText.mark(owner));
    }
    return session;
  }

  private void disconnect() {
    if (session != null) {
      session.close();
      session = null;
    }
  }

  private synchronized void release() {
    released = true;
    try {
      if (session != null) {
        updateOwn(session, "owner = '', expires = 0");
      }
    } catch (SQLException e) {
      LOG.debug("Could not release the lease of {}; it ends with its connection", lane, e);
    }
    disconnect();
  }

  /** Waits only briefly for a database that does not answer. */
  @Override
  public void close() {
    heartbeat.execute(this::release);
    heartbeat.shutdown();
    try {
      if (!heartbeat.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        LOG.debug("The lease of {} is left to run out", lane);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

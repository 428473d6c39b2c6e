package io.wadi.lake.serve;

import io.wadi.event.OperatorException;
import io.wadi.lake.query.Lake;
import io.wadi.lake.query.LakeLimits;
import io.wadi.lake.query.LakeSession;
import io.wadi.lake.serve.dialect.Translator;
import io.wadi.lake.serve.wire.Handshake;
import io.wadi.lake.serve.wire.SqlState;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for clients, from when it is made until it is closed. The lake stays the caller's. */
public final class LakeServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LakeServer.class);
  private static final int MAX_LOGGING_IN = 128;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** DuckDB recurses over a query on its caller's stack, where an overflow ends the process. */
  private static final long STACK_BYTES = 32 << 20;

  private final Lake lake;
  private final ServeSettings settings;
  private final Handshake.Policy policy;
  private final ServerSocket listener;
  private final Translator translator;
  private final List<Client> clients = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(LakeServer::newThread);

  public LakeServer(Lake lake, ServeSettings settings) throws SQLException {
    this.lake = lake;
    this.settings = settings;
    InetSocketAddress address = settings.address();
    policy = settings.policy(address);
    translator = new Translator();
    try {
      listener = new ServerSocket(address.getPort(), MAX_LOGGING_IN, address.getAddress());
    } catch (IOException e) {
      translator.close();
      throw new OperatorException(
          "CANNOT_LISTEN",
          "cannot listen on " + settings + ": " + e.getMessage() + "; choose another port or host",
          e);
    }
    threads.execute(this::accept);
    threads.execute(this::enforceDeadlines);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Tells an operator how to connect. */
  public String greeting() {
    return "Serving the lake on %s:%s %s TLS; the database and the user are called %s"
        .formatted(
            settings.host(), port(), policy.tls() == null ? "without" : "with", Handshake.NAME);
  }

  /** Cancels the running statements, and waits a little for their sessions to end. */
  @Override
  public void close() throws IOException, SQLException {
    try (translator) {
      listener.close();
      threads.shutdown();
      clients.forEach(Client::hangUp);
      if (!threads.awaitTermination(10, TimeUnit.SECONDS)) {
        LOG.warn("{} sessions have not ended yet", clients.size());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  Session openSession(Client client, SessionSettings chosen) {
    seat(client);
    LakeSession own =
        lake.session(new LakeLimits(true, settings.timeLimit(), settings.memoryBytes()));
    client.watch.interruptBy(own::cancel);
    return new Session(chosen, new Queries(own, translator, chosen, (int) (client.key >> 32)));
  }

  private synchronized void seat(Client client) {
    if (clients.stream().filter(Client::isLoggedIn).count() >= settings.maxConnections()) {
      throw SqlState.TOO_MANY_CONNECTIONS.error(
          "sorry, too many clients already; the limit is " + settings.maxConnections());
    }
    client.logIn();
  }

  void cancel(long key) {
    clients.stream().filter(client -> client.key == key).forEach(client -> client.watch.cancel());
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        admit(new Client(this, listener.accept(), settings.timeLimit()));
      } catch (IOException e) {
        if (!listener.isClosed()) {
          LOG.warn("Cannot take a connection: {}", e.toString());
          LockSupport.parkNanos(10 * POLL_NANOS);
        }
      }
    }
  }

  private void admit(Client client) {
    // The oldest gives way, so that silent connections cannot lock the others out.
    List<Client> waiting = clients.stream().filter(other -> !other.isLoggedIn()).toList();
    if (waiting.size() >= MAX_LOGGING_IN) {
      waiting.get(0).hangUp();
      clients.remove(waiting.get(0));
    }
    clients.add(client);
    try {
      threads.execute(() -> serve(client));
    } catch (RejectedExecutionException closing) {
      client.hangUp();
      clients.remove(client);
    }
  }

  private void serve(Client client) {
    try {
      client.serve(policy);
    } finally {
      clients.remove(client);
    }
  }

  private void enforceDeadlines() {
    while (!listener.isClosed() || !clients.isEmpty()) {
      clients.forEach(Client::enforceDeadlines);
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "wadi-serve", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}

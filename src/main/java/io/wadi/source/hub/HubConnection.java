package io.wadi.source.hub;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.core.amqp.implementation.AmqpReceiveLink;
import com.azure.messaging.eventhubs.EventHubClientBuilder;
import com.azure.messaging.eventhubs.EventHubConsumerAsyncClient;
import com.azure.messaging.eventhubs.EventHubProperties;
import com.azure.messaging.eventhubs.PartitionProperties;
import com.azure.messaging.eventhubs.implementation.EventHubAmqpConnection;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.messaging.eventhubs.models.ReceiveOptions;
import io.wadi.event.WadiException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;

/** One SDK client, whose calls fail in Wadi's terms. It ends when each sharer has closed it. */
final class HubConnection implements AutoCloseable {
  private final EventHubConsumerAsyncClient client;
  private final String name;
  private final Duration patience;
  private final AtomicInteger sharers = new AtomicInteger(1);
  private volatile boolean failed;

  HubConnection(EventHubClientBuilder builder, String name, String group, Duration patience) {
    this.name = name;
    this.patience = patience;
    client =
        builder
            .consumerGroup(group)
            .prefetchCount(1)
            .retryOptions(new NoRetries().setMaxRetries(0).setTryTimeout(patience))
            .buildAsyncConsumerClient();
  }

  String name() {
    return name;
  }

  Duration patience() {
    return patience;
  }

  EventHubProperties hub() {
    return await(client.getEventHubProperties());
  }

  PartitionProperties partition(String id) {
    return await(client.getPartitionProperties(id));
  }

  CompletableFuture<PartitionProperties> askAbout(String partition) {
    return ask(client.getPartitionProperties(partition));
  }

  /** The sequence number of the first event from that time on, of which there must be one. */
  long firstSince(String partition, Instant time) {
    Instant before = time.isAfter(Instant.EPOCH) ? time.minusMillis(1) : Instant.EPOCH;
    return await(
            client.receiveFromPartition(partition, EventPosition.fromEnqueuedTime(before)).next())
        .getData()
        .getSequenceNumber();
  }

  /** A link without credit, whose first event is the one with that sequence number. */
  AmqpReceiveLink link(String partition, long next) {
    // A new hub refuses the filter "after -1", and any hub refuses "from" an event yet to come.
    EventPosition position =
        next == 0 ? EventPosition.earliest() : EventPosition.fromSequenceNumber(next - 1, false);
    String path =
        String.join(
            "/",
            client.getEventHubName(),
            "ConsumerGroups",
            client.getConsumerGroup(),
            "Partitions",
            partition);
    String linkName = "wadi-" + UUID.randomUUID();
    return await(
        amqp()
            .flatMap(
                amqp ->
                    amqp.createReceiveLink(
                        linkName, path, position, new ReceiveOptions(), "wadi")));
  }

  /**
   * The connection under the client. The client's own receiver will not do: it replaces AMQP value
   * and sequence bodies with no bytes, and queues a fixed number of events whatever their size.
   */
  private Mono<EventHubAmqpConnection> amqp() {
    try {
      Field cache = EventHubConsumerAsyncClient.class.getDeclaredField("connectionProcessor");
      Method connection = cache.getType().getDeclaredMethod("getConnection");
      cache.setAccessible(true);
      connection.setAccessible(true);
      return ((Mono<?>) connection.invoke(cache.get(client))).cast(EventHubAmqpConnection.class);
    } catch (ReflectiveOperationException e) {
      throw otherSdk(e);
    }
  }

  static LinkageError otherSdk(ReflectiveOperationException cause) {
    return new LinkageError("this Event Hubs SDK is not the one that Wadi was built with", cause);
  }

  private <T> CompletableFuture<T> ask(Mono<T> call) {
    return call.single().timeout(patience).toFuture();
  }

  private <T> T await(Mono<T> call) {
    return await(ask(call));
  }

  <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure(e);
    } catch (ExecutionException e) {
      throw failure(e);
    }
  }

  /** Also keeps new readers off this connection, since it may be dead without knowing. */
  WadiException failure(Throwable error) {
    failed = true;
    return HubFailures.classify(error, name, client.getConsumerGroup());
  }

  boolean hasFailed() {
    return failed;
  }

  HubConnection share() {
    sharers.incrementAndGet();
    return this;
  }

  @Override
  public void close() {
    if (sharers.decrementAndGet() == 0) {
      client.close();
    }
  }

  /** The job does the waiting. With any other delay the SDK redials for ever and hides why. */
  private static final class NoRetries extends AmqpRetryOptions {
    @Override
    public Duration getMaxDelay() {
      return Duration.ZERO;
    }
  }
}

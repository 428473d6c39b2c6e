package io.wadi.camel;

import io.wadi.event.ConfigurationException;
import io.wadi.event.DeadLetter;
import io.wadi.event.Envelope;
import io.wadi.event.JavaValues;
import io.wadi.event.Json;
import io.wadi.event.Message;
import io.wadi.event.OperatorException;
import io.wadi.event.Struct;
import io.wadi.event.decode.Decoded;
import io.wadi.event.decode.Decoder;
import io.wadi.job.Batch;
import io.wadi.job.Feed;
import io.wadi.job.Plan;
import io.wadi.job.RunningQuery;
import io.wadi.saql.Results;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.jspecify.annotations.Nullable;

/** Turns the bytes or maps of a stock consumer's exchange into events for the query. */
final class StockInput implements AutoCloseable {
  private final Plan plan;
  private final String input;
  private final Decoder decoder;
  private final @Nullable Feed feed;
  private final RunningQuery alone;

  StockInput(StreamRoute route) {
    plan = route.plan();
    input = plan.query().inputs().iterator().next();
    decoder = plan.decoder(input, false);
    if (!route.commits() && plan.isStateful()) {
      throw new ConfigurationException(
          "BAD_ROUTE",
          plan.definition().script().name()
              + " keeps state between events, so its route must end with wadi-commit");
    }
    alone = new RunningQuery(plan);
    feed = route.commits() ? new Feed(route.checkpoints(plan), input) : null;
  }

  void take(Exchange exchange) throws InvalidPayloadException {
    Batch carried = Batches.find(exchange);
    if (carried != null) {
      if (!carried.plan().equals(plan)) {
        throw new OperatorException(
            "NESTED_JOB", "a batch of one job cannot pass through the Wadi steps of another route");
      }
      return;
    }
    Message message = messageOf(exchange);
    if (feed != null) {
      Batch batch = feed.batchOf(message);
      Batches.attach(batch, exchange);
      Batches.finishOnCompletion(batch, exchange);
    } else {
      queryAlone(message, exchange);
    }
  }

  /** With no database for dead letters, a bad record fails the whole message. */
  private synchronized void queryAlone(Message message, Exchange exchange) {
    Decoded decoded = decoder.decode(List.of(message));
    DeadLetter.refuseAny(decoded.letters());
    Results results = alone.replay(input, null, decoded.events());
    DeadLetter.refuseAny(results.letters());
    Batches.setOutputs(exchange, plan.inOrder(results));
    exchange.getMessage().setBody(Records.of(List.of()));
  }

  private static Message messageOf(Exchange exchange) throws InvalidPayloadException {
    Object body = exchange.getMessage().getBody();
    byte[] bytes =
        body instanceof Map<?, ?> || body instanceof Collection<?>
            ? Json.write(JavaValues.toValue(body)).getBytes(StandardCharsets.UTF_8)
            : exchange.getMessage().getMandatoryBody(byte[].class);
    Instant arrival = Instant.now().truncatedTo(ChronoUnit.MICROS);
    return new Message(
        bytes,
        new Envelope.Plain(
            "exchange " + exchange.getExchangeId(), arrival, Struct.EMPTY, Struct.EMPTY));
  }

  @Override
  public void close() {
    if (feed != null) {
      feed.close();
    }
    plan.close();
  }
}

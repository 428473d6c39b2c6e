package io.wadi.camel;

import io.wadi.event.OperatorException;
import io.wadi.event.Row;
import io.wadi.event.WadiException;
import io.wadi.job.Batch;
import io.wadi.job.Secrets;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** How a batch and its results travel on an exchange. */
final class Batches {
  /** The property that says that a failed batch will be read again, so that it may be handled. */
  static final String REWINDS = "CamelWadiRewinds";

  private static final String BATCH = "CamelWadiBatch";
  private static final String OUTPUTS = "CamelWadiOutputs";

  private record Outputs(Map<String, List<Row>> rows) {}

  private Batches() {}

  static void attach(Batch batch, Exchange exchange) {
    exchange.setProperty(BATCH, batch);
    exchange.getMessage().setHeader(MergeBatches.LANE, "lane-" + batch.lane());
    exchange.getMessage().setBody(new Records(batch::events));
  }

  static @Nullable Batch find(Exchange exchange) {
    return exchange.getProperty(BATCH) instanceof Batch batch ? batch : null;
  }

  static Batch require(Exchange exchange) {
    Batch batch = find(exchange);
    if (batch == null) {
      throw new OperatorException(
          "NO_BATCH", "the exchange carries no batch; a step has removed its property " + BATCH);
    }
    return batch;
  }

  static boolean isFromWadiSource(Exchange exchange) {
    return exchange.getProperty(REWINDS) != null;
  }

  static void setOutputs(Exchange exchange, Map<String, List<Row>> rows) {
    exchange.setProperty(OUTPUTS, new Outputs(rows));
  }

  /** The query's rows by folded output name. */
  static Map<String, List<Row>> outputs(Exchange exchange) {
    return exchange.getProperty(OUTPUTS) instanceof Outputs outputs
        ? outputs.rows()
        : require(exchange).rows();
  }

  /**
   * Wadi's steps work on the batch, so they must not seem to take a body that a stock step made.
   */
  static void requireOwnBody(Exchange exchange, String step, String advice) {
    if (!(exchange.getMessage().getBody() instanceof Records)) {
      throw new OperatorException(
          "BODY_REPLACED",
          "a step before " + step + " replaced the body, which would be ignored; " + advice);
    }
  }

  /** Completion is too late to commit, since it cannot fail, but it is the place to rewind. */
  static void finishOnCompletion(Batch batch, Exchange exchange) {
    exchange
        .getExchangeExtension()
        .addOnCompletion(
            new SynchronizationAdapter() {
              @Override
              public void onDone(Exchange done) {
                batch.finish(failure(done));
              }

              @Override
              public boolean allowHandover() {
                return false;
              }
            });
  }

  /** What ended the exchange, if anything did, with a stock step's failure named by its cause. */
  static @Nullable Throwable failure(Exchange exchange) {
    // An error handler clears the exception that it handles, but leaves it in a property.
    Throwable thrown =
        exchange.getException() != null
            ? exchange.getException()
            : exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
    if (thrown == null || WadiException.within(thrown) instanceof WadiException) {
      return thrown;
    }
    return new OperatorException(
        "STEP_FAILED", Secrets.describe(NestedExceptionUtils.getMostSpecificCause(thrown)), thrown);
  }
}

package io.wadi.camel;

import static io.wadi.camel.TestRoute.COMMIT;
import static io.wadi.camel.TestRoute.FILE;
import static io.wadi.camel.TestRoute.QUERY;
import static io.wadi.camel.TestRoute.READINGS;
import static io.wadi.camel.TestRoute.TOTALS;
import static io.wadi.camel.TestRoute.aggregate;
import static io.wadi.camel.TestRoute.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.wadi.event.OutageException;
import io.wadi.job.JobStatus.State;
import io.wadi.source.PartitionReader;
import io.wadi.testing.Readings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.Processor;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever Camel does with a failed or stopped exchange, each event is stored once. */
class GuaranteeTest {
  /** More than five slices, so that a third batch of two follows the one that fails. */
  private static final int EVENTS = 5 * PartitionReader.SLICE_BYTES / Readings.event(1).length();

  private static final String FAIL = "{process: {ref: fail}}";
  private static final String MARK = "{process: {ref: mark}}";
  private static final String STOP_MARKED = "{filter: {header: marked, steps: [{stop: {}}]}}";
  private static final String ON = "- onException: {exception: [java.lang.Exception], %s}\n";

  private final AtomicInteger passes = new AtomicInteger();
  private TestRoute route;

  @BeforeEach
  void writeEvents(@TempDir Path folder) throws Exception {
    route = new TestRoute(folder);
    route.write("events.json", Readings.lines(1, EVENTS));
    Processor fail =
        exchange -> {
          if (passes.incrementAndGet() == 2) {
            throw new OutageException("TEST", "the second batch fails", null);
          }
        };
    Processor mark =
        exchange -> exchange.getMessage().setHeader("marked", passes.incrementAndGet() == 2);
    route.context.getRegistry().bind("fail", fail);
    route.context.getRegistry().bind("mark", mark);
  }

  @AfterEach
  void stop() {
    route.close();
  }

  static Stream<Arguments> errorHandlers() {
    return Stream.of(
        argumentSet("default", ""),
        argumentSet("none", "- errorHandler: {noErrorHandler: {}}\n"),
        argumentSet(
            "dead letter channel",
            "- errorHandler: {deadLetterChannel: {deadLetterUri: 'log:dead?level=OFF'}}\n"),
        argumentSet(
            "redelivery",
            ON.formatted("redeliveryPolicy: {maximumRedeliveries: 2, redeliveryDelay: 0}")),
        argumentSet(
            "asynchronous redelivery",
            ON.formatted(
                "redeliveryPolicy: {maximumRedeliveries: 2, redeliveryDelay: 10, asyncDelayedRedelivery: true}")),
        argumentSet("handled", ON.formatted("handled: {constant: 'true'}")),
        argumentSet("continued", ON.formatted("continued: {constant: 'true'}")));
  }

  @ParameterizedTest
  @MethodSource("errorHandlers")
  void aStepFailsBetweenTheTables(String handler) throws Exception {
    storesOnce(
        handler
            + route(FILE, aggregate("completionSize: 2", QUERY, READINGS, FAIL, TOTALS, COMMIT)));
  }

  @ParameterizedTest
  @MethodSource("errorHandlers")
  void theCommitItselfFails(String handler) throws Exception {
    route.database.execute("create table readings (deviceId varchar(9), seq bigint)");
    Processor refuseSecondBatch =
        exchange -> {
          if (passes.incrementAndGet() == 2) {
            route.database.execute(
                "alter table readings add constraint closed check (seq < 0) nocheck");
          }
        };
    route.context.getRegistry().bind("refuse", refuseSecondBatch);
    String strict = "{to: 'wadi-table:readings?output=readings&onError=retry'}";
    route.start(
        handler
            + route(
                FILE,
                aggregate(
                    "completionSize: 2",
                    QUERY,
                    strict,
                    TOTALS,
                    "{process: {ref: refuse}}",
                    COMMIT)));
    route.awaitState(State.FAULT);
    route.database.execute("alter table readings drop constraint closed");
    route.awaitState(State.FINISHED);
    Readings.assertStoredOnce(route.database, EVENTS);
  }

  @Test
  void aStepFailsBeforeTheAggregator() throws Exception {
    storesOnce(
        ON.formatted("handled: {constant: 'true'}")
            + route(FILE, FAIL, aggregate("completionSize: 3", QUERY, READINGS, TOTALS, COMMIT)));
  }

  @Test
  void aFilterStopsABatchAfterTheQuery() throws Exception {
    storesOnce(
        route(
            FILE,
            aggregate("completionSize: 2", QUERY, READINGS, MARK, STOP_MARKED, TOTALS, COMMIT)));
  }

  @Test
  void aFilterStopsABatchBeforeTheAggregator() throws Exception {
    storesOnce(
        route(
            FILE,
            MARK,
            STOP_MARKED,
            aggregate("completionSize: 3", QUERY, READINGS, TOTALS, COMMIT)));
  }

  @Test
  void aRouteWithNoAggregator() throws Exception {
    storesOnce(route(FILE, QUERY, FAIL, READINGS, TOTALS, COMMIT));
  }

  @Test
  void parallelBatchesKeepTheirOrder() throws Exception {
    String dawdle = "{delay: {simple: '${random(30)}'}}";
    storesOnce(
        route(
            FILE,
            aggregate(
                "completionSize: 1, parallelProcessing: true",
                dawdle,
                QUERY,
                FAIL,
                READINGS,
                TOTALS,
                COMMIT)));
  }

  @Test
  void anAggregatorOnATimer() throws Exception {
    storesOnce(
        route(FILE, aggregate("completionInterval: 5", QUERY, FAIL, READINGS, TOTALS, COMMIT)));
  }

  @Test
  void aRouteThatIsStoppedAndStartedGoesOn() throws Exception {
    route.start(
        route(
            FILE,
            aggregate(
                "completionSize: 1", "{delay: {constant: 20}}", QUERY, READINGS, TOTALS, COMMIT)));
    route.awaitState(State.RUNNING);
    route.context.getRouteController().stopRoute("job");
    route.context.getRouteController().startRoute("job");
    route.awaitState(State.FINISHED);
    Readings.assertStoredOnce(route.database, EVENTS);
  }

  @Test
  void aFilterThatAlwaysStopsHoldsThePositionAndTurnsHealthRed() throws Exception {
    route.start(
        route(
            FILE,
            QUERY,
            READINGS,
            TOTALS,
            "{filter: {constant: 'true', steps: [{stop: {}}]}}",
            COMMIT));
    assertThat(route.awaitState(State.FAULT).describe()).startsWith("NOT_COMMITTED");
    assertThat(route.status().counts().read()).isZero();
    HealthCheck.Result health =
        ((SourceConsumer) route.context.getRoute("job").getConsumer()).getHealthCheck().call();
    assertThat(health.getState()).isEqualTo(HealthCheck.State.DOWN);
    assertThat(health.getMessage()).hasValue("FAULT: NOT_COMMITTED");
  }

  @Test
  void aChangedBodyIsNeverQuietlyIgnored() throws Exception {
    route.start(route(FILE, "{setBody: {constant: other}}", QUERY, READINGS, TOTALS, COMMIT));
    assertThat(route.awaitState(State.FAULT).describe()).startsWith("BODY_REPLACED");
  }

  @Test
  void aStockStepThatFailsIsReportedByItsCause() throws Exception {
    Processor refuse =
        exchange -> {
          throw new IllegalStateException(exchange.getExchangeId(), new IOException("disk full"));
        };
    route.context.getRegistry().bind("refuse", refuse);

    route.start(route(FILE, QUERY, "{process: {ref: refuse}}", READINGS, TOTALS, COMMIT));

    assertThat(route.awaitState(State.FAULT).describe())
        .isEqualTo("STEP_FAILED: java.io.IOException: disk full");
    assertThat(route.status().counts().read()).isZero();
  }

  private void storesOnce(String yaml) throws Exception {
    route.start(yaml);
    route.awaitState(State.FINISHED);
    assertThat(passes).as("batches that met the fault").hasValueGreaterThan(2);
    Readings.assertStoredOnce(route.database, EVENTS);
    assertThat(route.status().counts().read()).isEqualTo(EVENTS);
  }
}

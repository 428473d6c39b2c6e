package io.wadi.camel;

import io.wadi.job.Job;
import io.wadi.job.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.component.quartz.QuartzEndpoint;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/** The jobs in a context's routes as they are now. */
public record Jobs(CamelContext context) {
  /** A task, and the route that starts its runs. */
  public record Scheduled(Route route, TaskEndpoint step) {
    /** Known for a Quartz route that is running. */
    public Optional<Instant> nextRun() throws SchedulerException {
      return route.getEndpoint() instanceof QuartzEndpoint quartz && isRunning(route)
          ? Optional.ofNullable(
                  quartz.getComponent().getScheduler().getTrigger(quartz.getTriggerKey()))
              .map(Trigger::getNextFireTime)
              .map(next -> next.toInstant())
          : Optional.empty();
    }

    /** Sends an empty exchange down the route, and does not wait for it. */
    public void runNow() {
      AsyncProcessor steps = AsyncProcessorConverterHelper.convert(route.getProcessor());
      Exchange exchange = route.getEndpoint().createExchange();
      exchange.getExchangeExtension().setFromRouteId(route.getId());
      new Thread(() -> steps.process(exchange, sync -> {}), "wadi-run-now").start();
    }
  }

  /** The stream and landing jobs that have started at least once. */
  public List<Job> streams() {
    return context.getRoutes().stream().flatMap(route -> stream(route).stream()).toList();
  }

  /** Of all jobs in running routes. */
  public List<JobStatus.Condition> conditions() {
    return context.getRoutes().stream()
        .filter(Jobs::isRunning)
        .flatMap(
            route ->
                Stream.concat(
                    stream(route).stream().map(job -> job.status().condition()),
                    tasks(route).stream().map(task -> task.step.status().condition())))
        .toList();
  }

  public static Optional<Job> stream(Route route) {
    return route.getConsumer() instanceof SourceConsumer source ? source.job() : Optional.empty();
  }

  public static List<Scheduled> tasks(Route route) {
    return Routes.steps(route, TaskEndpoint.class).stream()
        .map(step -> new Scheduled(route, step))
        .toList();
  }

  public static boolean isRunning(Route route) {
    return Optional.ofNullable(
            route.getCamelContext().getRouteController().getRouteStatus(route.getId()))
        .filter(status -> status.isStarted())
        .isPresent();
  }
}

package io.wadi.cli;

import io.wadi.camel.Jobs;
import io.wadi.job.Job;
import io.wadi.sql.Counts;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import org.apache.camel.CamelContext;

/** Prints what jobs have done so far, often at first and then less so. */
final class Progress {
  private static final Duration TICK = Duration.ofMillis(20);
  private static final Duration SHORTEST_GAP = Duration.ofSeconds(2);
  private static final Duration LONGEST_GAP = Duration.ofMinutes(1);

  private final Jobs jobs;
  private final PrintWriter err;
  private final Map<Job, Counts> printed = new WeakHashMap<>();
  private final long startedAt = System.nanoTime();
  private List<Job> known;
  private Duration nextAt = SHORTEST_GAP;

  Progress(CamelContext context, PrintWriter err) {
    this.jobs = new Jobs(context);
    this.known = jobs.streams();
    this.err = err;
  }

  List<Job> jobs() {
    // A context that has stopped has no routes, and the totals are printed after that.
    if (jobs.context().isStarted()) {
      known = jobs.streams();
    }
    return known;
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startedAt);
  }

  /** False when the process was asked to end first. */
  boolean until(BooleanSupplier done) throws InterruptedException {
    while (!done.getAsBoolean()) {
      if (Shutdown.isRequestedWithin(TICK)) {
        return false;
      }
      if (elapsed().compareTo(nextAt) >= 0) {
        long gap =
            Math.min(
                Math.max(elapsed().toMillis() / 2, SHORTEST_GAP.toMillis()),
                LONGEST_GAP.toMillis());
        nextAt = elapsed().plusMillis(gap);
        jobs().stream()
            .filter(job -> !job.status().counts().equals(printed.getOrDefault(job, Counts.ZERO)))
            .forEach(this::print);
      }
    }
    return true;
  }

  /** The command is the one that lists the dead letters of these jobs. */
  void printTotals(String listCommand) {
    jobs().forEach(this::print);
    if (jobs().stream().anyMatch(job -> job.status().counts().deadLettered() > 0)) {
      err.println("'" + listCommand + "' shows what was set aside, and why.");
    }
  }

  private void print(Job job) {
    Counts counts = job.status().counts();
    printed.put(job, counts);
    err.println(job.name() + ": " + counts.describe());
  }
}

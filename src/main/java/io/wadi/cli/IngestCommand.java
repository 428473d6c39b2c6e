package io.wadi.cli;

import io.wadi.event.ConfigurationException;
import io.wadi.job.Job;
import java.time.Duration;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "ingest",
    description =
        "Streams a source into a table, exactly once. On files it ends when all is read; run again, it goes on from its checkpoint.")
final class IngestCommand extends WadiCommand {
  /** An address that never answered is more likely mistyped than down. */
  private static final Duration FIRST_CONTACT_LIMIT = Duration.ofSeconds(30);

  @Mixin private IngestOptions options = new IngestOptions();

  @Override
  public Integer call() throws Exception {
    try (CamelContext context = new DefaultCamelContext()) {
      RouteBuilder.addRoutes(context, options::configure);
      context.start();
      Progress progress = new Progress(context, err());
      Job running = progress.jobs().get(0);
      boolean ended = progress.until(() -> hasEnded(running, progress.elapsed()));
      Throwable failure = running.status().condition().failure();
      context.stop();
      // The job has already logged what is wrong.
      if (failure instanceof ConfigurationException && ended) {
        return ExitCode.USAGE;
      }
      progress.printTotals("wadi dead-letters list --db JDBC_URL");
      boolean cutShort = running.isFinite() && !ended;
      return cutShort || (ended && failure != null) ? ExitCode.SOFTWARE : ExitCode.OK;
    }
  }

  /** A job on a hub is a service, so once it has run it outlasts every failure. */
  private static boolean hasEnded(Job job, Duration elapsed) {
    boolean connected = job.status().hasConnected();
    return switch (job.status().condition().state()) {
      case FINISHED -> true;
      case FAULT -> job.isFinite() || !connected;
      case OUTAGE -> !connected && elapsed.compareTo(FIRST_CONTACT_LIMIT) > 0;
      case STARTING, RUNNING, STANDBY -> false;
    };
  }
}

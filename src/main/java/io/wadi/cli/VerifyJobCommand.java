package io.wadi.cli;

import io.wadi.camel.RestingJob;
import io.wadi.event.ConfigurationException;
import io.wadi.event.Datetimes;
import io.wadi.job.Accounting;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

abstract class VerifyJobCommand extends JobCommand {
  @Command(
      name = "ingest",
      description = "Accounts for every event of an ingest, given the same arguments.")
  static final class OfIngest extends VerifyJobCommand {
    @Mixin private IngestOptions ingest = new IngestOptions();

    @Override
    public Integer call() throws Exception {
      return runOn(ingest);
    }
  }

  @Command(name = "job", description = "Accounts for every event of a project's stream job.")
  static final class OfRoute extends VerifyJobCommand {
    @Mixin private Named named = new Named();

    @Override
    public Integer call() throws Exception {
      return runOn(named);
    }
  }

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Only the events that reached the hub from this ISO 8601 time on.")
  private @Nullable String since;

  @Override
  final int run(RestingJob job) {
    Instant time = since == null ? null : Datetimes.parse(since);
    if (since != null && time == null) {
      throw new ConfigurationException(
          "BAD_OPTION", "--since is '" + since + "'; give a time such as 2026-03-07T14:00:00Z");
    }
    Accounting.Result result = job.verify(time);
    result.findings().limits().forEach(limit -> out().println("Note: " + limit));
    result.findings().differences().forEach(out()::println);
    out().println(result.summary());
    return result.findings().differences().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}

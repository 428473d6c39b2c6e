package io.wadi.cli;

import io.wadi.camel.RestingJob;
import io.wadi.job.Accounting;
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
      paramLabel = "WHEN",
      description = "Only what reached the hub since an ISO 8601 time, or a time ago, like 2h.")
  private @Nullable String since;

  @Override
  final int run(RestingJob job) {
    Accounting.Result result = job.verify(Arguments.time("--since", since));
    result.findings().limits().forEach(limit -> out().println("Note: " + limit));
    result.findings().differences().forEach(out()::println);
    out().println(result.summary());
    return result.findings().differences().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}

package io.wadi.cli;

import io.wadi.camel.UnstartedJob;
import io.wadi.job.Accounting;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Compares a job's source with its output.",
    subcommands = {VerifyExportCommand.class, VerifyCurateCommand.class})
final class VerifyCommand extends WadiCommand {
  static final class Since {
    @Option(
        names = "--since",
        paramLabel = "WHEN",
        description = "Only what reached the hub since an ISO 8601 time, or a time ago, like 2h.")
    private @Nullable String text;
  }

  @Command(description = "Accounts for every event of an ingest, given the same arguments.")
  int ingest(@Mixin IngestOptions ingest, @Mixin Since since) throws Exception {
    return ingest.with(job -> verify(job, since));
  }

  @Command(description = "Accounts for every event of a project's stream job.")
  int job(@Mixin NamedJob named, @Mixin Since since) throws Exception {
    return named.with(job -> verify(job, since));
  }

  private int verify(UnstartedJob job, Since since) {
    Accounting.Result result = job.verify(Arguments.time("--since", since.text));
    result.findings().limits().forEach(limit -> out().println("Note: " + limit));
    result.findings().differences().forEach(out()::println);
    out().println(result.summary());
    return result.findings().differences().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}

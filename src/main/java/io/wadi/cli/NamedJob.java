package io.wadi.cli;

import io.wadi.camel.UnstartedJob;
import io.wadi.camel.reload.UnstartedProject;
import io.wadi.event.ConfigurationException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Parameters;

/** A job of a project, named by its route. */
final class NamedJob {
  @Parameters(index = "0", paramLabel = "NAME", description = "The job's route id.")
  private String name = "";

  @Parameters(
      index = "1",
      paramLabel = "DIR",
      arity = "0..1",
      description = "Its project (default: .).")
  private Path folder = Path.of(".");

  /** Builds the job without starting it, for as long as a command looks at it. */
  int with(ToIntFunction<UnstartedJob> command) throws Exception {
    try (UnstartedProject project = new UnstartedProject(folder)) {
      List<UnstartedJob> jobs =
          project.routes().stream().flatMap(route -> UnstartedJob.of(route).stream()).toList();
      return command.applyAsInt(
          Stream.concat(
                  jobs.stream().filter(job -> job.routeId().equals(name)),
                  jobs.stream().filter(job -> job.name().equals(name)))
              .findFirst()
              .orElseThrow(() -> unknownAmong(jobs)));
    }
  }

  private ConfigurationException unknownAmong(List<UnstartedJob> jobs) {
    return new ConfigurationException(
        "UNKNOWN_JOB",
        "no route named '%s' starts with wadi-source. These do: %s"
            .formatted(name, String.join(", ", jobs.stream().map(UnstartedJob::routeId).toList())));
  }
}

package io.wadi.cli;

import io.wadi.camel.UnstartedJob;
import io.wadi.camel.reload.UnstartedProject;
import io.wadi.event.ConfigurationException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToIntFunction;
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
      for (UnstartedJob job : jobs) {
        if (job.isNamed(name)) {
          return command.applyAsInt(job);
        }
      }
      throw new ConfigurationException(
          "UNKNOWN_JOB",
          "no route named '%s' starts with wadi-source. These do: %s"
              .formatted(name, String.join(", ", jobs.stream().map(UnstartedJob::name).toList())));
    }
  }
}

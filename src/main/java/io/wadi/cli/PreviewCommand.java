package io.wadi.cli;

import io.wadi.event.Json;
import io.wadi.event.decode.FoundFormat;
import io.wadi.job.Preview;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "preview",
    description = "Shows recent events of a source and the format found, and moves no position.")
final class PreviewCommand extends WadiCommand {
  @Parameters(
      paramLabel = "SOURCE",
      description = "A hub, a Kafka topic, a file, a folder, a storage address or simulated:.")
  private String address = "";

  @Option(names = "--raw", description = "Prints each record as it was sent, not as JSON lines.")
  private boolean raw;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description =
          "Shows the first events from an ISO 8601 time on, or from a time ago, like 10m.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "WHEN", description = "Shows only what arrived before.")
  private @Nullable String until;

  @Option(names = "--limit", paramLabel = "N", description = "The most events (default: 50).")
  private int limit = 50;

  @Option(
      names = "--consumer-group",
      paramLabel = "NAME",
      description = "The hub's consumer group (default: $Default).")
  private String consumerGroup = "$Default";

  @Mixin private FormatOptions format = new FormatOptions();

  @Override
  public Integer call() {
    Preview.Result result =
        Preview.of(Arguments.sources(), address, consumerGroup, format.encoding())
            .read(
                new Preview.Range(
                    Arguments.time("--since", since), Arguments.time("--until", until), limit));
    int unreadable = 0;
    for (Preview.Item item : result.items()) {
      if (raw || item.fields() != null) {
        out().println(Terminal.lines(raw ? item.raw().stripTrailing() : Json.write(item.fields())));
      }
      if (item.problem() != null) {
        unreadable++;
        err().println(Terminal.lines(item.origin().position() + ": " + item.problem()));
      }
    }
    out().flush();
    err().println(summary(result, unreadable));
    return ExitCode.OK;
  }

  private static String summary(Preview.Result result, int unreadable) {
    int events = result.items().size() - unreadable;
    String formats =
        result.formats().stream().map(FoundFormat::describe).collect(Collectors.joining(" and "));
    return result.source()
        + ": "
        + (events == 1 ? "1 event" : events + " events")
        + (formats.isEmpty() ? "" : ", read as " + formats)
        + (unreadable == 0 ? "" : "; " + unreadable + " unreadable")
        + (result.cutShort() ? "; there was too much to read, so narrow the range" : "");
  }
}

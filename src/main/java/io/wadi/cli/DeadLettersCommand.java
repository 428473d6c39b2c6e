package io.wadi.cli;

import io.wadi.camel.CommitEndpoint;
import io.wadi.camel.reload.RestingProject;
import io.wadi.event.ConfigurationException;
import io.wadi.event.DeadLetter;
import io.wadi.event.Json;
import io.wadi.event.Shape;
import io.wadi.event.Struct;
import io.wadi.job.Options;
import io.wadi.job.Replayer;
import io.wadi.sql.Database;
import io.wadi.sql.StoredLetter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dead-letters",
    description = "Lists the records that were set aside, or sends them through their job again.")
final class DeadLettersCommand extends WadiCommand {
  private static final int PAYLOAD_SHOWN = 300;
  private static final Shape LETTER =
      Shape.of(
          "id",
          "job",
          "time",
          "stage",
          "output",
          "position",
          "reason",
          "payload",
          "payloadEncoding");
  private static final Shape TALLY = Shape.of("replayed", "remaining");

  private enum Action {
    LIST,
    REPLAY
  }

  @Parameters(
      index = "0",
      paramLabel = "list|replay",
      description = "Replay writes only what was missed, once, and reopens no window.")
  private String action = "";

  @Parameters(index = "1", paramLabel = "DIR", arity = "0..1", description = "A project (default: .).")
  private @Nullable Path folder;

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description = "The database that the job writes to, in place of a project's.")
  private @Nullable String url;

  @Option(names = "--job", paramLabel = "NAME", description = "Only this job's letters.")
  private @Nullable String job;

  @Option(names = "--json", description = "Prints JSON lines, with whole payloads.")
  private boolean json;

  @Option(
      names = "--reference",
      paramLabel = "ALIAS=FILE",
      description = "Reference data, for letters that go through a query that joins it.")
  private List<String> references = List.of();

  @Mixin private DatabaseOptions login = new DatabaseOptions();

  private long listed;

  @Override
  public Integer call() throws Exception {
    Action chosen = Options.choice("the action", action, Action.class);
    if (url == null) {
      try (RestingProject project = new RestingProject(folder == null ? Path.of(".") : folder)) {
        List<CommitEndpoint> commits = CommitEndpoint.distinctIn(project.routes());
        perform(chosen, commits.stream().map(CommitEndpoint::openDatabase).toList());
      }
    } else if (folder == null) {
      perform(chosen, List.of(login.open(url)));
    } else {
      throw new ConfigurationException("BAD_OPTION", "give a project or --db, but not both");
    }
    return ExitCode.OK;
  }

  private void perform(Action chosen, List<Database> databases) {
    try {
      if (job != null && databases.stream().allMatch(one -> one.definition(job).isEmpty())) {
        throw new ConfigurationException(
            "UNKNOWN_JOB",
            "no job is named '" + job + "'; a list without --job shows each letter's");
      }
      if (chosen == Action.LIST) {
        list(databases);
      } else {
        replay(databases);
      }
    } finally {
      databases.forEach(Database::close);
    }
  }

  private void list(List<Database> databases) {
    databases.forEach(database -> database.deadLetters().forEach(job, this::print));
    out().flush();
    err().println(listed == 1 ? "1 dead letter" : listed + " dead letters");
  }

  private void replay(List<Database> databases) {
    long replayed = 0;
    long remaining = 0;
    for (Database database : databases) {
      Replayer.Tally tally = Replayer.replay(database, job, Arguments.filesByAlias(references));
      replayed += tally.replayed();
      remaining += tally.remaining();
    }
    out()
        .println(
            json
                ? Json.write(new Struct(TALLY, replayed, remaining))
                : replayed + " replayed, " + remaining + " still set aside");
  }

  private void print(StoredLetter stored) {
    listed++;
    DeadLetter letter = stored.letter();
    byte[] bytes = letter.origin().payload();
    String text = new String(bytes, StandardCharsets.UTF_8);
    boolean isText = Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8));
    String payload = isText ? text : Base64.getEncoder().encodeToString(bytes);
    String stage = Options.spell(letter.stage());
    String position = letter.origin().position();
    if (json) {
      out()
          .println(
              Json.write(
                  new Struct(
                      LETTER,
                      stored.id(),
                      stored.job(),
                      stored.at(),
                      stage,
                      letter.output(),
                      position,
                      letter.reason(),
                      payload,
                      isText ? "utf-8" : "base64")));
    } else {
      out()
          .println(
              printable(stored.id() + "  " + stored.job() + ", " + position + " (" + stage + ")"));
      out().println("    " + printable(letter.reason()));
      out()
          .println(
              "    "
                  + printable(
                      payload.length() > PAYLOAD_SHOWN
                          ? payload.substring(0, PAYLOAD_SHOWN) + "..."
                          : payload));
    }
  }

  /** An event's text must not steer the terminal. */
  private static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }
}

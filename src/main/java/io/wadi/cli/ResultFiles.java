package io.wadi.cli;

import io.wadi.event.ConfigurationException;
import io.wadi.event.Json;
import io.wadi.event.Shape;
import io.wadi.event.Struct;
import io.wadi.saql.Query;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/** Gathers each output's rows as JSON lines, and shows them only once the whole query has run. */
final class ResultFiles implements BiConsumer<String, Struct>, AutoCloseable {
  private record Draft(String output, Path file, Writer writer) {
    /** An output's name is the query author's text, and must not lead out of the folder. */
    Path target(Path folder) {
      return folder.resolve(
          output.replace("%", "%25").replace("/", "%2F").replace("\\", "%5C") + ".json");
    }
  }

  private final Map<String, Draft> drafts = new LinkedHashMap<>();

  ResultFiles(Query query) throws IOException {
    for (Query.Output output : query.outputs()) {
      Path file = Files.createTempFile("wadi", ".json");
      // Ctrl-C ends the process with no close.
      file.toFile().deleteOnExit();
      drafts.put(
          Shape.fold(output.name()), new Draft(output.name(), file, Files.newBufferedWriter(file)));
    }
  }

  @Override
  public void accept(String output, Struct row) {
    try {
      Objects.requireNonNull(drafts.get(output)).writer().append(Json.write(row)).append('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes nothing over or among what the query has read. */
  void saveIn(Path folder, List<Path> inputs) throws IOException {
    for (Draft draft : drafts.values()) {
      requireApart(draft.target(folder), inputs);
    }
    Files.createDirectories(folder);
    for (Draft draft : drafts.values()) {
      draft.writer().close();
      try (OutputStream file = Files.newOutputStream(draft.target(folder))) {
        Files.copy(draft.file(), file);
      }
    }
  }

  /** A new file in a folder of events would be read as events by the next run. */
  private static void requireApart(Path target, List<Path> inputs) throws IOException {
    Path nearest = target.toAbsolutePath();
    while (!Files.exists(nearest)) {
      nearest = nearest.resolveSibling("");
    }
    for (Path input : inputs) {
      if (Files.exists(input)
          && (Files.isSameFile(nearest, input)
              || nearest.toRealPath().startsWith(input.toRealPath()))) {
        throw new ConfigurationException(
            "BAD_OPTION",
            target + " would be written into the input " + input + "; give --out another folder");
      }
    }
  }

  /** Several outputs follow each other, each under a line with its name. */
  void print(PrintWriter out) throws IOException {
    for (Draft draft : drafts.values()) {
      draft.writer().close();
      if (drafts.size() > 1) {
        out.println("-- " + draft.output());
      }
      try (Reader rows = Files.newBufferedReader(draft.file())) {
        rows.transferTo(out);
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Draft draft : drafts.values()) {
      draft.writer().close();
      Files.delete(draft.file());
    }
  }
}

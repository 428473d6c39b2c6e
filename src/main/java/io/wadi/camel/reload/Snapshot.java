package io.wadi.camel.reload;

import io.wadi.camel.QueryFiles;
import io.wadi.event.ConfigurationException;
import io.wadi.event.WadiException;
import io.wadi.job.Script;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a project's files held at one moment. Texts are compared, not times or notifications, so it
 * makes no difference how a file was saved, nor through how many links it is reached.
 *
 * @param routeFiles null when their folder cannot be listed
 * @param contents also takes in each query that is first asked for later
 */
record Snapshot(
    Path folder,
    @Nullable List<Path> routeFiles,
    List<Path> propertyFiles,
    Map<QueryFiles.Request, Content> contents) {
  static final String ROUTES = "routes";

  /** A file's text, or why it cannot be read. */
  record Content(@Nullable Script script, String failure) {
    Script get() {
      if (script == null) {
        throw new ConfigurationException(failure);
      }
      return script;
    }
  }

  static Snapshot take(Path folder, Collection<QueryFiles.Request> queries) {
    File[] listed = folder.resolve(ROUTES).toFile().listFiles(Snapshot::isRouteFile);
    List<Path> routes =
        listed == null ? List.of() : Arrays.stream(listed).map(File::toPath).sorted().toList();
    List<Path> properties =
        Stream.of(ProjectMain.PROPERTIES, ProjectMain.SECRETS)
            .map(folder::resolve)
            .filter(Files::exists)
            .toList();
    Snapshot snapshot =
        new Snapshot(folder, listed == null ? null : routes, properties, new HashMap<>());
    Stream.concat(routes.stream(), properties.stream())
        .forEach(file -> snapshot.content(new QueryFiles.Request(file, false)));
    queries.forEach(snapshot::content);
    return snapshot;
  }

  Content content(QueryFiles.Request request) {
    return contents.computeIfAbsent(request, Snapshot::read);
  }

  String text(Path file) {
    return content(new QueryFiles.Request(file, false)).get().text();
  }

  /** How messages name a file. */
  String name(Path file) {
    Path shown = file.startsWith(folder) ? folder.relativize(file) : file;
    return shown.toString().replace(File.separatorChar, '/');
  }

  /** An editor may have emptied a file and not yet written it, or have met a full disk. */
  static ConfigurationException emptied() {
    return new ConfigurationException(
        "EMPTY_FILE", "the file is empty; if that is meant, delete it");
  }

  /** Editors and Kubernetes hide their own files behind a dot. */
  private static boolean isRouteFile(File file) {
    return file.getName().matches("(?i)[^.].*\\.ya?ml") && file.isFile();
  }

  private static Content read(QueryFiles.Request request) {
    try {
      return new Content(request.readFromDisk(), "");
    } catch (WadiException e) {
      return new Content(null, String.valueOf(e.getMessage()));
    }
  }
}

package io.wadi.asa;

import io.wadi.event.ConfigurationException;
import io.wadi.event.Shape;
import io.wadi.job.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files of a project, which was often written on Windows. */
record ProjectFolder(Path root) {
  private static final Set<String> BUILD_OUTPUT =
      Set.of("bin", "obj", "deploy", "node_modules", "target");

  /** From the folder itself, its project file or its query; null for any other file. */
  static @Nullable ProjectFolder at(Path place) {
    if (Files.isDirectory(place)) {
      return new ProjectFolder(place);
    }
    return Shape.fold(place.toString()).matches(".*(asaproj(\\.json)?|\\.asaql)")
        ? new ProjectFolder(place.toAbsolutePath().resolveSibling(""))
        : null;
  }

  /** Those in the folder and two levels below whose names end so in any case, nearest first. */
  List<Path> find(String ending) {
    try (Stream<Path> files = Files.walk(root, 3)) {
      return files
          .filter(file -> Shape.fold(file.toString()).endsWith(ending) && Files.isRegularFile(file))
          .filter(file -> !isBuildOutput(root.relativize(file)))
          .sorted(Comparator.comparing(Path::getNameCount).thenComparing(Comparator.naturalOrder()))
          .toList();
    } catch (IOException e) {
      throw new ConfigurationException("FILE_NOT_FOUND", "cannot read the folder " + root);
    }
  }

  private static boolean isBuildOutput(Path file) {
    return Stream.of(Shape.fold(file.toString()).split("[/\\\\]")).anyMatch(BUILD_OUTPUT::contains);
  }

  Settings manifest() {
    Path file = resolve(root, "asaproj.json");
    return Files.exists(file) ? Settings.read(file) : Settings.NONE;
  }

  /** The query that {@code asaproj.json} names, or else the only one. */
  Optional<Path> query() {
    String named = manifest().text("startFile");
    List<Path> found = named.isEmpty() ? find(".asaql") : List.of(resolve(root, named));
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  /** Takes either separator and, where the exact name is missing, another letter case. */
  static Path resolve(Path folder, String written) {
    Path path = written.startsWith("/") ? Path.of("/") : folder;
    for (String part : written.split("[/\\\\]", -1)) {
      String[] siblings =
          Files.exists(path.resolve(part)) ? null : path.toAbsolutePath().toFile().list();
      path =
          path.resolve(
              Stream.ofNullable(siblings)
                  .flatMap(Arrays::stream)
                  .filter(part::equalsIgnoreCase)
                  .findFirst()
                  .orElse(part));
    }
    return path.normalize();
  }
}

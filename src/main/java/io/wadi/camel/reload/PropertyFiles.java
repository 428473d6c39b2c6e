package io.wadi.camel.reload;

import io.wadi.event.ConfigurationException;
import io.wadi.saql.syntax.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the property files of a snapshot. If one has a mistake, all count as they were before. */
final class PropertyFiles {
  private static final Pattern USE =
      Pattern.compile("(?:\\{\\{\\??|#property:|properties:)([\\w.-]+)");

  private final Map<String, PropertyFile> files = new LinkedHashMap<>();
  private final Map<String, String> values = new HashMap<>();
  private final Map<String, String> firstSpellings = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private final ProjectProperties properties;

  PropertyFiles(Snapshot snapshot, @Nullable ProjectProperties before) {
    boolean hadValues = before != null && !before.values().isEmpty();
    snapshot.propertyFiles().forEach(file -> read(snapshot, file, hadValues));
    if (before != null) {
      properties = problems.isEmpty() ? following(before) : before;
    } else if (problems.isEmpty()) {
      properties = new ProjectProperties(values);
    } else {
      // To go on would report each placeholder as a mistake of its own.
      throw ProjectMain.refusal(problems);
    }
  }

  ProjectProperties properties() {
    return properties;
  }

  List<Problem> problems() {
    return problems;
  }

  /** The lines that change nothing though they were meant to, which may leave a stand-in in use. */
  List<Problem> idleLines(String routeText) {
    Set<String> used =
        USE.matcher(routeText + values.values())
            .results()
            .map(use -> use.group(1))
            .collect(Collectors.toSet());
    List<Problem> idle = new ArrayList<>();
    files.forEach(
        (name, file) -> {
          for (String key : file.keys()) {
            whyIdle(key, file, used)
                .ifPresent(
                    why -> idle.add(new Problem(name, file.lineOf(key), "NO_EFFECT: " + why)));
          }
        });
    return idle;
  }

  /** An unused name that is like no used one may be left from a deleted route, and does no harm. */
  private static Optional<String> whyIdle(String key, PropertyFile file, Set<String> used) {
    if (file.lastLineOf(key) > file.lineOf(key)) {
      return Optional.of("line " + file.lastLineOf(key) + " sets '" + key + "' again");
    }
    return used.contains(key)
        ? Optional.empty()
        : Spelling.suggest(key, used).map(advice -> "no route names '" + key + "'; " + advice);
  }

  private void read(Snapshot snapshot, Path path, boolean hadValues) {
    String name = snapshot.name(path);
    try {
      PropertyFile file = new PropertyFile(snapshot.text(path));
      if (hadValues && name.equals(ProjectMain.PROPERTIES) && file.text().isEmpty()) {
        throw Snapshot.emptied();
      }
      List<Problem> mistakes = file.mistakes(name);
      problems.addAll(mistakes);
      if (mistakes.isEmpty()) {
        files.put(name, file);
        values.putAll(file.values());
        file.keys().forEach(key -> requireOneSpelling(key, name, file));
      }
    } catch (ConfigurationException | IllegalArgumentException e) {
      problems.add(new Problem(name, 0, String.valueOf(e.getMessage())));
    }
  }

  /** {@code WAREHOUSE_URL} would set nothing, and rows would go on to the embedded database. */
  private void requireOneSpelling(String key, String name, PropertyFile file) {
    String letters = key.replaceAll("[._-]", "").toLowerCase(Locale.ROOT);
    String first = firstSpellings.computeIfAbsent(letters, same -> key);
    if (!first.equals(key)) {
      String cause =
          "BAD_PROPERTIES: '%s' and '%s' are two properties; keep the one that the routes name";
      problems.add(new Problem(name, file.lineOf(key), cause.formatted(first, key)));
    }
  }

  private ProjectProperties following(ProjectProperties before) {
    ProjectProperties next = new ProjectProperties(values);
    for (String key : before.fixedThatDiffer(next)) {
      String cause = "RESTART_NEEDED: Camel reads " + key + " only at start; restart to change it";
      int line = files.getOrDefault(ProjectMain.PROPERTIES, new PropertyFile("")).lineOf(key);
      problems.add(new Problem(ProjectMain.PROPERTIES, line, cause));
    }
    return next.withFixedOf(before);
  }
}

package io.wadi.camel.reload;

import io.wadi.event.ConfigurationException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the property files of a snapshot. If one has a mistake, all count as they were before. */
final class PropertyFiles {
  private static final Pattern READ_BY_NO_ROUTE =
      Pattern.compile("(camel|wadi|console)\\.|lake\\.root$");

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

  /** The lines that change nothing: often a misspelt name, which leaves a stand-in in use. */
  List<Problem> idleLines(String routeText) {
    String uses = routeText + values.values();
    List<Problem> idle = new ArrayList<>();
    files.forEach(
        (name, file) -> {
          for (String key : file.keys()) {
            int line = file.lineOf(key);
            if (!uses.contains(key) && !READ_BY_NO_ROUTE.matcher(key).lookingAt()) {
              idle.add(new Problem(name, line, "NO_EFFECT: no route names '" + key + "'"));
            } else if (file.lastLineOf(key) > line) {
              String cause = "NO_EFFECT: line %d sets '%s' again";
              idle.add(new Problem(name, line, cause.formatted(file.lastLineOf(key), key)));
            }
          }
        });
    return idle;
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

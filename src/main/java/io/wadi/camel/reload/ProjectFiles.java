package io.wadi.camel.reload;

import io.wadi.camel.reload.Entry.Kind;
import io.wadi.event.ConfigurationException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** What a snapshot asks for. A file that cannot be made sense of counts as it was before. */
final class ProjectFiles {
  private record Parsed(String text, List<Entry> entries) {}

  private final Snapshot snapshot;
  private final Map<String, Parsed> routeFiles = new LinkedHashMap<>();
  private final Map<String, Unit> units = new LinkedHashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private final List<String> unreadable = new ArrayList<>();
  private final PropertyFiles propertyFiles;

  ProjectFiles(Snapshot snapshot, @Nullable ProjectFiles before) {
    this.snapshot = snapshot;
    propertyFiles = new PropertyFiles(snapshot, before == null ? null : before.properties());
    problems.addAll(propertyFiles.problems());
    Map<String, Parsed> earlier = before == null ? Map.of() : before.routeFiles;
    List<Path> listed = snapshot.routeFiles();
    if (listed == null) {
      problems.add(new Problem(Snapshot.ROUTES, 0, "NO_ROUTES: the folder cannot be read"));
      routeFiles.putAll(earlier);
    } else {
      listed.forEach(file -> readRoutes(file, earlier.get(snapshot.name(file))));
    }
    findUnits(before == null ? Map.of() : before.units);
  }

  Snapshot snapshot() {
    return snapshot;
  }

  ProjectProperties properties() {
    return propertyFiles.properties();
  }

  Map<String, Unit> units() {
    return units;
  }

  /** Those of whole files, and of names used twice. */
  List<Problem> problems() {
    return problems;
  }

  /** What is no mistake, but is seldom meant. */
  List<Problem> warnings() {
    return unreadable.isEmpty()
        ? propertyFiles.idleLines(
            routeFiles.values().stream().map(Parsed::text).collect(Collectors.joining("\n")))
        : List.of();
  }

  /** Route files of which no text has yet made sense. */
  List<String> neverRead() {
    return unreadable.stream().filter(file -> !routeFiles.containsKey(file)).toList();
  }

  /** Whether it is about a text that has since been replaced by one that cannot be read. */
  boolean isOutdated(Problem problem) {
    return unreadable.contains(problem.file());
  }

  Explainer explainer() {
    return new Explainer(snapshot, properties());
  }

  /** An entry needs all that its own needs do, so this puts it after them. */
  Comparator<Entry> buildOrder() {
    IdentityHashMap<Entry, Integer> needs = new IdentityHashMap<>();
    units.values().forEach(unit -> needs.put(unit.entry(), unit.needs().size()));
    return Comparator.comparing(entry -> needs.getOrDefault(entry, 0));
  }

  /** What a route may use without naming it, such as a bean that is found by its type. */
  List<Entry> background() {
    return units.values().stream()
        .map(Unit::entry)
        .filter(entry -> entry.kind() == Kind.OTHER || entry.kind() == Kind.BEANS)
        .filter(entry -> units.values().stream().noneMatch(unit -> unit.needs().contains(entry)))
        .toList();
  }

  /** The ids that a route asks for in vain, of which Camel says nothing. */
  List<String> unknownConfigurations(Entry route) {
    List<Entry> known =
        units.values().stream()
            .map(Unit::entry)
            .filter(entry -> entry.kind() == Kind.CONFIGURATION)
            .toList();
    // With none at all, a route from another project runs as it is, and no id can be misspelt.
    return route.configurationIds().stream()
        .filter(id -> !known.isEmpty() && known.stream().noneMatch(one -> one.answersTo(id)))
        .toList();
  }

  private void readRoutes(Path file, @Nullable Parsed before) {
    String name = snapshot.name(file);
    int known = problems.size();
    try {
      String text = snapshot.text(file);
      if (text.isBlank() && before != null && !before.entries().isEmpty()) {
        throw Snapshot.emptied();
      }
      boolean same = before != null && before.text().equals(text);
      Parsed parsed = before != null && same ? before : new Parsed(text, Entry.parse(name, text));
      problems.addAll(YamlHabits.inParsed(name, text, parsed.entries()));
      if (problems.size() == known) {
        routeFiles.put(name, parsed);
        return;
      }
    } catch (ConfigurationException | YamlEngineException | StackOverflowError e) {
      problems.addAll(explainer().explain(e, name, 0));
      if (e instanceof YamlEngineException) {
        problems.addAll(YamlHabits.inBroken(name, snapshot.text(file)));
      }
    }
    unreadable.add(name);
    if (before != null) {
      routeFiles.put(name, before);
    }
  }

  private void findUnits(Map<String, Unit> before) {
    Map<String, Entry> keyed = new LinkedHashMap<>();
    List<Entry> all = new ArrayList<>();
    for (Parsed file : routeFiles.values()) {
      Map<Kind, Integer> unnamed = new HashMap<>();
      for (Entry entry : file.entries()) {
        all.add(entry);
        String key =
            entry.names().isEmpty() || entry.kind() == Kind.HANDLER
                ? entry.kind()
                    + " "
                    + entry.file()
                    + " "
                    + unnamed.merge(entry.kind(), 1, Integer::sum)
                : entry.kind() + ":" + entry.names().get(0);
        Entry first = keyed.putIfAbsent(key, entry);
        if (first != null) {
          // A copy of a file must not take the place of the original.
          Unit known = before.get(key);
          boolean isOriginal =
              known != null
                  && known.entry().file().equals(entry.file())
                  && !first.file().equals(entry.file());
          Entry kept = isOriginal ? entry : first;
          Entry copy = isOriginal ? first : entry;
          keyed.put(key, kept);
          all.remove(copy);
          String cause =
              "DUPLICATE_ID: '%s' is already used in %s line %d; give this one another name"
                  .formatted(copy.names().get(0), kept.file(), kept.line());
          problems.add(new Problem(copy.file(), copy.line(), cause));
        }
      }
    }
    keepJobsApart(keyed, before);
    keyed.forEach((key, entry) -> units.put(key, Unit.of(key, entry, all)));
  }

  /**
   * Routes with one position would each miss what the other has read. The one that had it keeps it,
   * and the other stays as it was.
   */
  private void keepJobsApart(Map<String, Entry> keyed, Map<String, Unit> before) {
    Map<String, Entry> owners = new HashMap<>();
    keyed.forEach(
        (key, entry) -> {
          Unit known = before.get(key);
          if (known != null && runningJob(known.entry()).equals(runningJob(entry))) {
            runningJob(entry).ifPresent(job -> owners.put(job, entry));
          }
        });
    for (Map.Entry<String, Entry> item : new LinkedHashMap<>(keyed).entrySet()) {
      Entry entry = item.getValue();
      String job = runningJob(entry).orElse(null);
      Entry owner = job == null ? null : owners.putIfAbsent(job, entry);
      if (owner != null && !owner.equals(entry)) {
        String cause =
            "DUPLICATE_JOB: the route in %s line %d keeps its position under the name '%s' too; change or remove the option job"
                .formatted(owner.file(), owner.line(), job);
        problems.add(new Problem(entry.file(), entry.line(), cause));
        Unit known = before.get(item.getKey());
        keyed.compute(item.getKey(), (key, refused) -> known == null ? null : known.entry());
      }
    }
  }

  /** A stopped route may have handed its position on. */
  private static Optional<String> runningJob(Entry entry) {
    return entry.jobName().filter(job -> !entry.saysStopped());
  }
}

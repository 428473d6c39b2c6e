package io.wadi.asa;

import io.wadi.event.ConfigurationException;
import io.wadi.event.DeadLetter;
import io.wadi.event.Shape;
import io.wadi.event.Struct;
import io.wadi.event.WadiException;
import io.wadi.event.decode.Encoding;
import io.wadi.job.Plan;
import io.wadi.job.SampleRun;
import io.wadi.job.Script;
import io.wadi.job.Settings;
import io.wadi.saql.Query;
import io.wadi.saql.QuerySettings;
import io.wadi.saql.TimePolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The cases of one {@code testConfig.json}. Its paths start at its own folder. */
public final class TestSuite {
  /**
   * How one case went.
   *
   * @param failures why it failed; none when it passed
   * @param setAside input records that could not be used, which alone fail no case
   */
  public record Verdict(String name, List<String> failures, List<String> setAside) {}

  private final Path folder;
  private final Settings config;

  private TestSuite(Path file) {
    this.folder = file.toAbsolutePath().resolveSibling("");
    this.config = Settings.read(file);
  }

  /** Takes a project's folder, or one {@code testConfig.json}. */
  public static void runAll(Path place, Consumer<Verdict> verdicts) {
    List<Path> files =
        Files.isRegularFile(place)
            ? List.of(place)
            : new ProjectFolder(place).find("testconfig.json");
    if (files.isEmpty()) {
      throw new ConfigurationException(
          "NO_TESTS", "there is no testConfig.json in " + place.toAbsolutePath());
    }
    for (Path file : files) {
      TestSuite suite = new TestSuite(file);
      Script script = Script.read(suite.query());
      suite
          .config
          .list("TestCases")
          .forEach(testCase -> verdicts.accept(suite.run(script, testCase)));
    }
  }

  /** Adds a project's cases to an import, with their files gathered in one folder. */
  static void copy(ProjectFolder project, String queryFile, Draft draft) {
    for (Path file : project.find("testconfig.json").stream().limit(1).toList()) {
      TestSuite suite = new TestSuite(file);
      Map<Path, String> copies = new HashMap<>();
      for (Settings testCase : suite.config.list("TestCases")) {
        Stream.concat(testCase.list("Inputs").stream(), testCase.list("ExpectedOutputs").stream())
            .filter(entry -> !entry.text("FilePath").isEmpty())
            .filter(entry -> isRequired(entry) || Files.exists(suite.file(entry)))
            .forEach(
                entry ->
                    entry.set(
                        "FilePath",
                        copies.computeIfAbsent(
                            suite.file(entry),
                            data -> copyData(data, copies.size() + 1, project, draft))));
      }
      suite.config.set("Script", "../" + queryFile);
      draft.file("test/testConfig.json", suite.config.node().toPrettyString() + "\n");
    }
  }

  private static String copyData(Path file, int number, ProjectFolder project, Draft draft) {
    String name = number + "-" + file.getFileName();
    try {
      if (file.toRealPath().startsWith(project.root().toRealPath())) {
        draft.files.put("test/" + name, Files.readAllBytes(file));
        return name;
      }
      draft.remarks.add("the test file " + file + " lies outside the project, and stays there");
    } catch (IOException e) {
      draft.remarks.add("the test file " + file + " cannot be read");
    }
    return file.toString();
  }

  /** The project file is trusted first, since Azure's tools let {@code Script} go stale. */
  private Path query() {
    ProjectFolder project = new ProjectFolder(folder.resolveSibling(""));
    Path named = ProjectFolder.resolve(folder, config.text("Script"));
    boolean useNamed = project.manifest().text("startFile").isEmpty() && Files.isRegularFile(named);
    return useNamed ? named : project.query().orElse(named);
  }

  private Verdict run(Script script, Settings testCase) {
    Verdict verdict = new Verdict(testCase.text("Name"), new ArrayList<>(), new ArrayList<>());
    Map<String, Path> inputs = new HashMap<>();
    Map<String, Path> references = new HashMap<>();
    for (Settings input : testCase.list("Inputs")) {
      (Shape.fold(input.text("Type")).startsWith("reference") ? references : inputs)
          .put(Shape.fold(input.text("InputAlias", "Name")), file(input));
    }
    try {
      if (inputs.isEmpty()) {
        throw new ConfigurationException("NO_INPUT", "the case has no stream input");
      }
      Query query =
          script.compile(
              QuerySettings.DEFAULT
                  .withInputs(inputs.keySet())
                  .withReferences(references.keySet())
                  .withTime(TimePolicy.SAMPLE));
      Map<String, List<Struct>> rows = new HashMap<>();
      Plan.outputNames(query).forEach(output -> rows.put(output, new ArrayList<>()));
      new SampleRun(query, inputs, references, Encoding.AUTO)
          .run(
              (output, row) -> Objects.requireNonNull(rows.get(output)).add(row),
              letter ->
                  (letter.stage() == DeadLetter.Stage.QUERY
                          ? verdict.failures()
                          : verdict.setAside())
                      .add(letter.describe()),
              hint -> {});
      compare(testCase, rows, verdict.failures());
    } catch (WadiException e) {
      verdict.failures().add(String.valueOf(e.getMessage()));
    }
    return verdict;
  }

  private void compare(Settings testCase, Map<String, List<Struct>> rows, List<String> failures) {
    for (Settings expected : testCase.list("ExpectedOutputs")) {
      String alias = expected.text("OutputAlias");
      List<Struct> actual = rows.get(Shape.fold(alias));
      if (!isRequired(expected)) {
        continue;
      }
      if (actual == null) {
        failures.add("the query has no output '" + alias + "'");
      } else {
        new Difference(SampleRun.readWhole(file(expected)), actual)
            .describe()
            .forEach(line -> failures.add(alias + ": " + line));
      }
    }
  }

  private static boolean isRequired(Settings entry) {
    return !entry.text("Required").equalsIgnoreCase("false");
  }

  private Path file(Settings entry) {
    return ProjectFolder.resolve(folder, entry.text("FilePath"));
  }
}

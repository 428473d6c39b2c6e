package io.wadi.camel.reload;

import static io.wadi.camel.reload.TestProject.answering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.camel.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Routes and properties as people's editors save them. */
class SavedFilesTest {
  private static final String ROUTE = "routes/a.yaml";
  private static final String ROUTE_TEXT = answering("a", "ポンプ {{place}}");
  private static final String PROPERTIES_TEXT = "place=Köln وادي\n";

  @TempDir private Path folder;

  @Test
  void aMarkLineEndsAndBlanksChangeNothing() throws Exception {
    try (TestProject project = new TestProject(folder)) {
      project.write(ROUTE, ROUTE_TEXT).write(ProjectMain.PROPERTIES, PROPERTIES_TEXT).start();
      Route route = project.route("a");
      for (String end : new String[] {"\r\n", "\r", "  \r\n\r\n"}) {
        project.write(ROUTE, "\uFEFF" + ROUTE_TEXT.replace("\n", end));
        project.write(ProjectMain.PROPERTIES, "\uFEFF" + PROPERTIES_TEXT.replace("\n", end));
        assertThat(ProjectMain.check(folder, false)).isEmpty();
        assertThat(project.apply()).isEmpty();
        assertThat(project.route("a")).isSameAs(route);
      }
      assertThat(project.ask("a")).isEqualTo("ポンプ Köln وادي");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"C:\\temp\\raw", "host\\SQLEXPRESS", "pa\\$$word", "\\users"})
  void aLoneBackslashIsTheOneMistakeReported(String value) {
    new TestProject(folder)
        .write(ROUTE, ROUTE_TEXT)
        .write(ProjectMain.PROPERTIES, "# as in C:\\data\nplace=" + value);
    assertThatThrownBy(() -> ProjectMain.check(folder, false))
        .hasMessage("application.properties line 2: BAD_PROPERTIES: write each backslash twice");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PLACE_NAME=b",
        "Place.Name=b",
        "placeName: b",
        "export PLACE_NAME=b",
        "place.name=\"b\"",
        "place.name = 'b'",
        "place.name=b # or c",
        "place.name\u00a0=b",
        "place.name=b\u00a0"
      })
  void aLineThatWouldNotSetWhatItSaysIsRefused(String line) {
    new TestProject(folder)
        .write(ROUTE, answering("a", "{{place.name}}"))
        .write(ProjectMain.PROPERTIES, "place.name=a")
        .write(ProjectMain.SECRETS, "place.name.other=c\n" + line);
    assertThatThrownBy(() -> ProjectMain.check(folder, false))
        .hasMessageStartingWith("secrets.properties line 2: BAD_PROPERTIES");
  }

  @Test
  void escapesThatAreMeantAreKept() {
    PropertyFile file =
        new PropertyFile(
            "a=C\\:\\\\temp\\\\ \nb=x\\  \nc=1,\\\n  \\u00e9\\t\nd=\\\"e \\#f\"\ng = #class:H");
    assertThat(file.mistakes("f")).isEmpty();
    assertThat(file.values())
        .isEqualTo(
            Map.of("a", "C:\\temp\\", "b", "x ", "c", "1,é\t", "d", "\"e #f\"", "g", "#class:H"));
  }

  @Test
  void aLineThatChangesNothingIsWarnedOf() {
    new TestProject(folder)
        .write(ROUTE, ROUTE_TEXT)
        .write(
            ProjectMain.PROPERTIES,
            "place=a\nplaec=b\nplace={{town}}\ntown=c\nconsole.enabled=false");
    assertThat(new ProjectFiles(Snapshot.take(folder, List.of()), null).warnings())
        .map(Problem::describe)
        .containsExactly(
            "application.properties line 1: NO_EFFECT: line 3 sets 'place' again",
            "application.properties line 2: NO_EFFECT: no route names 'plaec'; did you mean 'place'?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"#property:place", "{{place}}"})
  void aValueThatYamlWouldMisreadNeedsQuotes(String value) {
    new TestProject(folder).write(ROUTE, "- route:\n    description: " + value);
    assertThat(ProjectMain.check(folder, false))
        .map(Problem::describe)
        .contains("routes/a.yaml line 2: BAD_ROUTE: a value that starts with # or {{ needs quotes");
  }

  @Test
  void aNoBreakSpaceIsNamed() {
    new TestProject(folder).write(ROUTE, ROUTE_TEXT.replace("id: ", "id:\u00a0"));
    assertThat(ProjectMain.check(folder, false).get(0).describe())
        .contains("line 2", "no-break space");
  }
}

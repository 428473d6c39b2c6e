package io.wadi.console.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RouteTextTest {
  private static final String BY_HAND =
      """
      # Pumps 🚰, by hand.
      - route:
          id: other
          from: {uri: "timer:tick", steps: [{to: "log:tick"}]}
      - route:
          id: pumps # names the checkpoint
          from:
            uri: wadi-source:pumps
            parameters:
              address: "{{pumps.source}}" # the hub
            steps:
              - log: "${body}"
              - to: wadi-table:Raw?output=raw&onError=drop
              - to:
                  uri: wadi-table:Hourly

              # Last, and only once.
              - to: {uri: "wadi-commit:db", parameters: {url: "{{db}}"}}
      """;

  @TempDir private Path folder;

  @Test
  void stoppingAddsOneLineAndStartingTakesItAway() {
    String stopped = edit(BY_HAND, route -> route.setStopped(true));
    assertThat(stopped)
        .isEqualTo(BY_HAND.replace("checkpoint\n", "checkpoint\n    autoStartup: false\n"));
    assertThat(edit(stopped, route -> route.setStopped(false))).isEqualTo(BY_HAND);
  }

  @Test
  void aChangedOptionKeepsItsComment() {
    assertThat(edit(BY_HAND, route -> route.step(RouteText.SOURCE).set("address", "#property:a")))
        .isEqualTo(BY_HAND.replace("\"{{pumps.source}}\"", "\"#property:a\""));
  }

  @Test
  void optionsAreSetInEveryFormOfAStep() {
    String edited =
        edit(
            BY_HAND,
            route -> {
              route.step(RouteText.TABLE, 0).setText("onError", "retry");
              route.step(RouteText.TABLE, 1).setText("key", "a, b");
              route.step(RouteText.COMMIT).setText("user", "null");
            });
    assertThat(edited)
        .isEqualTo(
            BY_HAND
                .replace(
                    "wadi-table:Raw?output=raw&onError=drop",
                    "{uri: \"wadi-table:Raw?output=raw\", parameters: {onError: retry}}")
                .replace(
                    "Hourly\n", "Hourly\n            parameters:\n              key: \"a, b\"\n")
                .replace("\"{{db}}\"}", "\"{{db}}\", user: \"null\"}"));
  }

  @Test
  void anOptionIsFoundHoweverCamelLetsItBeSpelt() {
    String dashed =
        BY_HAND
            .replace("onError=drop", "on-error=drop")
            .replace("Hourly\n", "Hourly\n            parameters: {OnError: drop}\n")
            .replace("checkpoint\n", "checkpoint\n    auto-startup: false\n");
    assertThat(
            edit(
                dashed,
                route -> {
                  route.step(RouteText.TABLE, 0).setText("onError", "retry");
                  route.step(RouteText.TABLE, 1).setText("onError", "retry");
                  route.setStopped(false);
                }))
        .doesNotContain("drop", "false");
  }

  @Test
  void aStepThatAPropertyMayDisableIsNotTakenForTheNext() {
    String optional =
        BY_HAND.replace(
            "wadi-table:Raw?output=raw&onError=drop",
            "{uri: \"wadi-table:Raw\", disabled: \"{{raw.off}}\"}");
    assertThatThrownBy(() -> edit(optional, route -> route.step(RouteText.TABLE, 0).rename("New")))
        .hasMessageContaining("EDIT_BY_HAND");
  }

  @Test
  void theLastOptionTakesItsHeadingAlong() {
    assertThat(
            edit(
                BY_HAND,
                route -> {
                  route.step(RouteText.TABLE, 1).setText("key", "a");
                  route.step(RouteText.TABLE, 1).setText("key", "");
                }))
        .isEqualTo(BY_HAND);
  }

  @Test
  void aTableIsAddedAboveTheCommitsCommentAndCanBeRemoved() {
    String added = edit(BY_HAND, route -> route.addTable("Daily", "daily"));
    assertThat(added)
        .contains(
            """
                    - to:
                        uri: wadi-table:Daily
                        parameters:
                          output: daily
                    # Last, and only once.
            """);
    assertThat(edit(added, route -> route.step(RouteText.TABLE, 2).remove())).isEqualTo(BY_HAND);
  }

  @Test
  void windowsLineEndsStay() {
    Consumer<RouteText> change =
        route -> {
          route.setStopped(true);
          route.step(RouteText.TABLE, 1).setText("key", "a");
          route.addTable("Daily", "daily");
          route.step(RouteText.TABLE, 0).remove();
        };
    assertThat(edit(BY_HAND.replace("\n", "\r\n"), change))
        .isEqualTo(edit(BY_HAND, change).replace("\n", "\r\n"));
  }

  @Test
  void whatAUserTypesStaysOneValue() {
    assertThat(edit(BY_HAND, route -> route.step(RouteText.TABLE, 1).rename("[a?b={{c}}]\n- x")))
        .contains("uri: \"wadi-table:[a%3Fb=%7B%7Bc%7D%7D]\\n- x\"");
    assertThatThrownBy(
            () -> edit(BY_HAND, route -> route.step(RouteText.TABLE).setText("key", "a&create=no")))
        .hasMessageStartingWith("BAD_OPTION");
  }

  @Test
  void optionsThatAreSharedByAnAnchorAreLeftToAPerson() {
    String shared = BY_HAND.replace("parameters:\n", "parameters: &hub\n");
    assertThatThrownBy(
            () -> edit(shared, route -> route.step(RouteText.SOURCE).set("start", "now")))
        .hasMessageStartingWith("EDIT_BY_HAND");
  }

  private String edit(String text, Consumer<RouteText> change) {
    Draft draft = new Draft(new ProjectFolder(folder));
    draft.put("pumps.yaml", text);
    change.accept(new RouteText(draft, "pumps.yaml", "pumps"));
    return draft.text("pumps.yaml");
  }
}

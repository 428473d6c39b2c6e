package io.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UsageTest {
  @Test
  void withNoCommandTheChoicesAreListed() {
    assertThat(Run.of().exitCode()).isEqualTo(2);
    assertThat(Run.of().err()).contains("Commands:", "ingest");
    assertThat(Run.of("reset").exitCode()).isEqualTo(2);
    assertThat(Run.of("verify").err()).contains("Commands:", "job", "ingest", "export", "curate");
    assertThat(Run.of("lake").err()).contains("Commands:", "curate");
  }

  @Test
  void helpIsAlsoACommand() {
    Run run = Run.of("help", "run");

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("--for");
  }

  @Test
  void aVariableThatIsNotSetIsNamed() {
    Run run = Run.of("preview", "{{env:WADI_UNSET}}");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("BAD_PLACEHOLDER: the variable WADI_UNSET is not set");
  }

  @Test
  void aPasswordWithBracesIsNotQuoted() {
    Run run = Run.of("status", "--password", "s3{{cret");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("BAD_PLACEHOLDER").doesNotContain("cret");
  }
}

package io.wadi.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  private static Store store;

  @BeforeAll
  static void write(@TempDir Path folder) {
    store = new FolderStore(folder);
    List.of("a/1.x", "a/_2.x", "a/b_c/3_4.x", "a/b_c/_d/5.x", "ab/6.x", "z".repeat(200))
        .forEach(path -> store.create(path, new byte[0]));
  }

  @ParameterizedTest
  @CsvSource({
    "a, OWN_FILES, a/1.x",
    "a, ALL_BELOW, a/1.x a/b_c/3_4.x",
    "a*/, OWN_FILES, a/1.x ab/6.x",
    "a/*, ALL_BELOW, a/1.x",
    "a/**.x, OWN_FILES, a/1.x a/b_c/3_4.x",
    "a/**/1.x, OWN_FILES, a/1.x",
    "**_*.x, OWN_FILES, a/b_c/3_4.x",
    "a/_*, OWN_FILES, a/_2.x",
    "a/*/_d, OWN_FILES, a/b_c/_d/5.x",
    "*z*z*z*z*z*z*z*z*z*z*z*z*y, OWN_FILES, ''"
  })
  void aPathNamesItsFiles(String path, Glob.Depth depth, String files) {
    List<String> found =
        new Glob(path, depth).list(store).stream().map(match -> match.file().path()).toList();

    assertThat(String.join(" ", found)).isEqualTo(files);
  }

  @Test
  void eachWildcardTellsItsText() {
    assertThat(new Glob("**/*_*.x", Glob.Depth.OWN_FILES).list(store))
        .map(Glob.Match::wildcards)
        .containsExactly(List.of("a/b_c", "3", "4"));
  }

  @Test
  void aPathThatWouldBeSlowToMatchIsRefused() {
    assertThatThrownBy(() -> new Glob("**/a/**", Glob.Depth.OWN_FILES))
        .hasMessageStartingWith("BAD_PATTERN");
  }
}

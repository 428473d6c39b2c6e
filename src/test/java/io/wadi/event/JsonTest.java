package io.wadi.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @ParameterizedTest
  @ValueSource(strings = {"cut \ud83d", "\ude00\ud83d", "\\\ud83d😀"})
  void halfASurrogatePairSurvivesUtf8(String text) {
    assertThat(Json.parse(new String(Json.write(text).getBytes(UTF_8), UTF_8))).isEqualTo(text);
  }

  @Test
  void wholeCharactersAreNotEscaped() {
    assertThat(Json.write("Łódź 😀")).isEqualTo("\"Łódź 😀\"");
  }
}

package io.wadi.console.edit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PropertiesTextTest {
  @Test
  void onlyThePropertyChanges() {
    String text = "# a=comment \\\r\na : one \\\r\n  two\r\nb=\\\r\n  a=3\r\n";
    assertThat(PropertiesText.with(text, "a", "new"))
        .isEqualTo("# a=comment \\\r\na=new\r\nb=\\\r\n  a=3\r\n");
    assertThat(PropertiesText.with(text, "b", null))
        .isEqualTo("# a=comment \\\r\na : one \\\r\n  two\r\n");
    assertThat(PropertiesText.with("a=1\rb=2\r", "a", null)).isEqualTo("b=2\r");
  }

  @ParameterizedTest
  @ValueSource(strings = {" a b ", "a\\", "x\nb=injected", "#é=:!", "\"a #b\"", "$1\\u0041"})
  void anyValueIsReadBackAsItWas(String value) throws IOException {
    Properties read = new Properties();
    read.load(new StringReader(PropertiesText.with("b=old\\", "a", value)));
    assertThat(read).isEqualTo(Map.of("a", value, "b", "old"));
  }
}

package io.wadi.console.edit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenSecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "warehouse.password=a s3cret; and\\\n  s3cret",
        "#old.password = s3cret",
        "console.token: s3cret",
        "a.source=Endpoint=sb://h/;SharedAccessKeyName=k;SharedAccessKey=s3cret=;EntityPath=e",
        "a.source=Endpoint=sb://h/;SharedAccessSignature=SharedAccessSignature sr=a&sig=s3cret&se=1",
        "lake.root=DefaultEndpointsProtocol=https;AccountName=a;AccountKey=s3cret",
        "    password: \"a \\\" s3cret\"",
        "    password: >-\n      s3cret\n    user: a",
        "  - to: wadi-commit:db?url=jdbc:sqlserver://h;password={a;s3cret}",
        "a.url=jdbc:sqlserver://h;password=a&s3cret;user=a",
        "  - to: wadi-commit:db?password=RAW(a&s3cret)",
        "  - to: https://me:s3cret@host/path",
        "    parameters: {user: a, password: 's3cret'}"
      })
  void aSecretIsHiddenAndComesBack(String text) {
    HiddenSecrets hidden = HiddenSecrets.in("a.yaml", text);
    assertThat(hidden.shown()).doesNotContain("s3cret");
    assertThat(hidden.restore("# new\n" + hidden.shown())).isEqualTo("# new\n" + text);
  }

  @Test
  void referencesAndKeyColumnsAreNoSecrets() {
    String text =
        """
        password: "#property:warehouse.password"
        accessKey: "{{env:KEY}}"
        uri: wadi-table:T?key=id
        # password or entra
        warehouse.password=
        warehouse.authentication=password
        #   Endpoint=sb://NAMESPACE/;SharedAccessKeyName=...;SharedAccessKey=...;EntityPath=HUB
        """;
    assertThat(HiddenSecrets.in("a.yaml", text).shown()).isEqualTo(text);
  }
}

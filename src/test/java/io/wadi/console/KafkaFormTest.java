package io.wadi.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.testing.Browser;
import io.wadi.testing.KafkaBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job on a topic, made in the browser, whose names are full of markup, quotes and slashes. */
class KafkaFormTest {
  private static final String ODD = "<img src=x onerror=window.attacked=1>'\"/\\&amp;%2F?#";
  private static final String FIELD = "f" + ODD;
  private static final String DEVICE = "d" + ODD;
  private static final String TABLE = "t" + ODD;

  private final KafkaBroker broker = KafkaBroker.shared();
  private final String topic = broker.newTopic(1);
  @TempDir private Path project;
  @TempDir private Path profile;

  @Test
  void aTopicIsReadWithALoginAndNamesStayText() throws IOException {
    broker.append(topic, Api.JSON.writeValueAsString(Map.of(FIELD, DEVICE)), DEVICE);
    try (TestConsole console = new TestConsole(project);
        Browser browser = new Browser(profile)) {
      browser.open(console.link());
      createJob(browser);
      browser.see("[aria-label='Input input']", FIELD, DEVICE);
      assertThat(project.resolve("secrets.properties")).content().contains("kafka://", "password=");
      assertThat(project.resolve("routes/odd.camel.yaml")).content().doesNotContain("kafka://");

      browser.press("Test query");
      browser.see("[aria-label='Results of output']", FIELD, DEVICE, TABLE);
      browser.press("Start");
      browser.press("Start job");
      browser.see(".flow", topic, TABLE, "1 written");
      browser.press("Output");
      browser.see(".panel", FIELD, DEVICE, TABLE);
      browser.press("Dead letters");
      browser.see(".letter-detail", DEVICE);
      browser.press("Settings");
      browser.see("code", topic);
      assertThat(browser.evaluate("document.querySelector('[name=table]').value"))
          .isEqualTo("[" + TABLE + "]");

      assertThat(browser.evaluate("document.body.innerHTML").toString())
          .doesNotContain("password=");
      assertThat(browser.evaluate("window.attacked")).isNull();
      assertThat(browser.complaints()).isEmpty();
    }
  }

  private void createJob(Browser browser) {
    browser.press("New job");
    browser.type("Name", "odd");
    browser.choose("Kafka");
    browser.type("Brokers", "127.0.0.1:%1$d, 127.0.0.1:%1$d".formatted(broker.loginPort()));
    browser.type("Topic", topic);
    browser.type("Kafka user", KafkaBroker.USER);
    browser.type("Kafka password", KafkaBroker.PASSWORD);
    browser.type("Client properties", "security.protocol=SASL_PLAINTEXT");
    browser.press("Test input");
    browser.see(".notice", topic, "Its events are JSON");
    browser.choose("Embedded");
    browser.type("Table", "[" + TABLE + "]");
    browser.press("Create job");
  }
}

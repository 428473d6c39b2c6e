package io.wadi.source.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.wadi.event.ConfigurationException;
import io.wadi.source.Start;
import io.wadi.source.hub.HubSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects. */
class KafkaAddressTest {
  @ParameterizedTest
  @CsvSource({
    "kafka://SECRET/topic, is not of the form",
    "kafka://u:SECRET@plant.example:9092/topic, is not of the form",
    "kafka://plant.example:9092/t?user=u&password=a&SECRET, write & in a value as %26",
    "kafka://plant.example:9092/t?user=u&password=SECRET%, write it as %25",
    "kafka://plant.example:9092/t?password=SECRET, needs both user and password",
    "kafka://plant.example:9092/t?security.protocl=SECRET, security.protocl",
    "kafka://plant.example:9092/t?auto.offset.reset=SECRET, is Wadi's to set",
    "kafka://plant.example:9092/t?fetch.max.bytes=SECRET, wrong value for fetch.max.bytes",
  })
  void aWrongAddressIsExplainedWithoutItsValues(String address, String advice) {
    assertThatThrownBy(() -> new KafkaAddress(address))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining(advice)
        .hasMessageNotContaining("SECRET")
        .hasNoCause();
  }

  @Test
  void theRestOfAPasswordAfterAnAmpersandIsNotQuoted() {
    assertThatThrownBy(() -> new KafkaAddress("kafka://b:1/t?user=u&password=top&hidden=1"))
        .hasMessageContaining("%26")
        .hasMessageNotContaining("hidden");
  }

  @Test
  void aPasswordIsEncryptedUnlessToldOtherwise() {
    assertThat(
            new KafkaAddress(
                    "kafka://a.example:1,[::1]:2/t?user=u&password=p+q&sasl.mechanism=SCRAM-SHA-512")
                .properties())
        .containsEntry("bootstrap.servers", "a.example:1,[::1]:2")
        .containsEntry("security.protocol", "SASL_SSL")
        .containsEntry(
            "sasl.jaas.config",
            "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"u\" password=\"p+q\";");
  }

  @Test
  void aHubIsReachedOnItsKafkaPortWithItsConnectionString() {
    String hub =
        "Endpoint=sb://plant.example/;SharedAccessKeyName=n;SharedAccessKey=k+=;EntityPath=Hub";
    KafkaAddress address =
        new KafkaAddress(
            new HubSource(hub + ";TransportType=Kafka", "g", new Start.Oldest(), () -> null)
                .kafkaAddress()
                .orElseThrow());

    assertThat(address.topic()).isEqualTo("Hub");
    assertThat(address.properties())
        .containsEntry("bootstrap.servers", "plant.example:9093")
        .containsEntry("security.protocol", "SASL_SSL");
    assertThat((String) address.properties().get("sasl.jaas.config"))
        .endsWith("username=\"$ConnectionString\" password=\"" + hub + "\";");
  }
}

package io.wadi.source;

import com.azure.core.credential.TokenCredential;
import io.wadi.event.ConfigurationException;
import io.wadi.event.decode.Encoding;
import io.wadi.source.file.FileSource;
import io.wadi.source.hub.HubSource;
import io.wadi.source.kafka.KafkaSource;
import io.wadi.source.simulated.SimulatedDevices;
import io.wadi.store.Stores;
import java.nio.file.Path;
import java.time.Clock;
import java.util.function.Supplier;

/**
 * Tells the kind of a source by its address.
 *
 * @param folder where relative paths start
 * @param entra asked only for a hub or a store whose address has no key
 */
public record Sources(Path folder, Supplier<TokenCredential> entra) {
  public static boolean isSimulated(String address) {
    return address.startsWith("simulated:");
  }

  public Source at(String address, String consumerGroup, Start start, Encoding encoding) {
    if (isSimulated(address)) {
      return new SimulatedDevices(address, start, Clock.systemUTC());
    }
    if (KafkaSource.accepts(address)) {
      return new KafkaSource(address, null, consumerGroup, start);
    }
    if (HubSource.accepts(address)) {
      HubSource hub = new HubSource(address, consumerGroup, start, entra);
      return hub.kafkaAddress()
          .<Source>map(topic -> new KafkaSource(topic, hub.name(), consumerGroup, start))
          .orElse(hub);
    }
    FileSource files = files(address, encoding);
    if (!(start instanceof Start.Oldest)) {
      throw new ConfigurationException(
          "BAD_START", "files are read from their beginning; choose events by time with WHERE");
    }
    return files;
  }

  private FileSource files(String address, Encoding encoding) {
    if (Stores.isRemote(address)) {
      return new FileSource(Stores.at(address, folder, entra), encoding);
    }
    if (address.isBlank() || Stores.isNoPath(address)) {
      throw new ConfigurationException(
          "BAD_SOURCE",
          "a source is an Event Hubs connection string, sb://NAMESPACE/HUB, kafka://HOST:PORT/TOPIC, a file, a folder, a storage address or 'simulated:'");
    }
    return new FileSource(folder.resolve(address), encoding);
  }
}

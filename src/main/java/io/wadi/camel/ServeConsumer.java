package io.wadi.camel;

import io.wadi.lake.query.Lake;
import io.wadi.lake.serve.LakeServer;
import io.wadi.lake.serve.ServeSettings;
import java.io.IOException;
import java.sql.SQLException;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Listens while its route runs. It makes no exchanges: queries do not pass through the route. */
final class ServeConsumer extends DefaultConsumer {
  private final ServeEndpoint endpoint;
  private final String root;
  private final ServeSettings settings;
  private @Nullable Lake lake;
  private @Nullable LakeServer server;

  ServeConsumer(ServeEndpoint endpoint, Processor processor, String root, ServeSettings settings) {
    super(endpoint, processor);
    this.endpoint = endpoint;
    this.root = root;
    this.settings = settings;
  }

  @Override
  protected void doStart() throws SQLException {
    lake = new Lake(endpoint.surroundings().store(root));
    server = new LakeServer(lake, settings);
    LoggerFactory.getLogger(ServeConsumer.class).info(server.greeting());
  }

  @Override
  protected void doStop() throws IOException, SQLException {
    if (server != null) {
      server.close();
    }
    if (lake != null) {
      lake.close();
    }
  }
}

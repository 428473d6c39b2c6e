package io.wadi.camel;

import com.azure.core.credential.TokenCredential;
import com.azure.identity.DefaultAzureCredentialBuilder;
import io.wadi.event.ConfigurationException;
import io.wadi.source.Sources;
import io.wadi.store.Store;
import io.wadi.store.Stores;
import java.nio.file.Path;
import org.apache.camel.Consumer;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.CamelContextHelper;
import org.apache.camel.support.DefaultEndpoint;

/** What Wadi's endpoints share: a name, the project's folder and the Entra ID credential. */
public abstract class WadiEndpoint extends DefaultEndpoint implements MultipleConsumersSupport {
  /** The property that says where relative paths start; the working directory unless set. */
  public static final String FOLDER_PROPERTY = "wadi.dir";

  private final String scheme;
  private final String name;

  WadiEndpoint(String scheme, String name) {
    this.scheme = scheme;
    this.name = name;
  }

  public final String name() {
    return name;
  }

  /** How messages name the step. */
  public final String label() {
    return scheme + ":" + name;
  }

  @Override
  protected final String createEndpointUri() {
    return label();
  }

  @Override
  public Consumer createConsumer(Processor processor) throws Exception {
    throw new ConfigurationException("BAD_ROUTE", label() + " is a step, and cannot start a route");
  }

  @Override
  public Producer createProducer() {
    throw new ConfigurationException("BAD_ROUTE", label() + " can only start a route");
  }

  /** Each route is a job of its own, however alike their sources look. */
  @Override
  public final boolean isMultipleConsumersSupported() {
    return true;
  }

  final Path folder() {
    return Path.of(
        getCamelContext().getPropertiesComponent().resolveProperty(FOLDER_PROPERTY).orElse(""));
  }

  final Store store(String address) {
    Store store = Stores.at(address, folder(), this::entraCredential);
    profile().checkStore(store, folder());
    return store;
  }

  final Sources reachableSources() {
    return new Sources(folder(), this::entraCredential);
  }

  final Profile profile() {
    return Profile.of(getCamelContext());
  }

  /** The registry's one credential or, without one, the Azure SDK's usual chain. */
  final TokenCredential entraCredential() {
    TokenCredential given =
        CamelContextHelper.findSingleByType(getCamelContext(), TokenCredential.class);
    return given != null ? given : new DefaultAzureCredentialBuilder().build();
  }
}

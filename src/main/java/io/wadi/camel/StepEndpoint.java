package io.wadi.camel;

import org.apache.camel.Exchange;
import org.apache.camel.Producer;

/** A step that works on the batch of an exchange. */
public abstract sealed class StepEndpoint extends WadiEndpoint
    permits QueryEndpoint, OutputEndpoint, TableEndpoint, CommitEndpoint, LandEndpoint {
  StepEndpoint(String scheme, String name) {
    super(scheme, name);
  }

  /** Called when it is the batch's turn, and again on each redelivery. */
  abstract void apply(Exchange exchange);

  @Override
  public final Producer createProducer() {
    return new StepProducer(this);
  }
}

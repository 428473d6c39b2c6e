package io.wadi.camel;

import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.EndpointAware;
import org.apache.camel.Route;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.support.LifecycleStrategySupport;

/** Looks into Camel's routes, whether or not they run. */
public final class Routes {
  private Routes() {}

  /** Builds the routes that a context has been given, and starts none. */
  public static List<Route> build(CamelContext context) throws Exception {
    // The context lists a route only once it starts.
    List<Route> built = new ArrayList<>();
    context.addLifecycleStrategy(
        new LifecycleStrategySupport() {
          @Override
          public void onRouteContextCreate(Route route) {
            built.add(route);
          }
        });
    ModelCamelContext model = (ModelCamelContext) context;
    model.startRouteDefinitions(List.copyOf(model.getRouteDefinitions()));
    return built;
  }

  /** The endpoints of one kind that a route sends to, in its order. */
  public static <T> List<T> steps(Route route, Class<T> kind) {
    return route.filter("*").stream()
        .filter(EndpointAware.class::isInstance)
        .map(step -> ((EndpointAware) step).getEndpoint())
        .filter(kind::isInstance)
        .map(kind::cast)
        .distinct()
        .toList();
  }
}

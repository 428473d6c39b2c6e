package io.wadi.console;

import io.vertx.ext.web.Router;
import io.wadi.camel.reload.Reloader;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.component.platform.http.main.ManagementHttpServer;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpRouter;

/** The console of a project that is running. */
public final class Console implements AutoCloseable {
  private final Guard guard;
  private final int port;
  private final Api api;
  private final Overview overview;
  private final LakeApi lake;

  private Console(Workspace workspace, VertxPlatformHttpRouter server) {
    guard = Guard.of(workspace);
    port = server.getServer().getPort();
    Router router = server;
    router.routeWithRegex("/|/(console|api)/.*").handler(guard::admit);
    Assets.serve(router);
    router.route("/api/*").handler(guard::requireToken);
    api = new Api(router, server.vertx());
    overview = new Overview(workspace);
    Samples samples = new Samples(workspace);
    lake = new LakeApi(workspace);
    overview.addTo(api);
    lake.addTo(api);
    samples.addTo(api);
    new NewJobApi(workspace).addTo(api);
    new SettingsApi(workspace).addTo(api);
    new ControlApi(workspace).addTo(api);
    new QueryApi(workspace, samples).addTo(api);
    new DatabaseApi(workspace).addTo(api);
    new LettersApi(workspace).addTo(api);
    new FilesApi(workspace).addTo(api);
  }

  /** Empty when the properties switch off the console or the management server. */
  public static Optional<Console> open(CamelContext context) {
    ManagementHttpServer server = context.hasService(ManagementHttpServer.class);
    Workspace workspace = new Workspace(context, Reloader.of(context).orElseThrow());
    return server == null || workspace.property("console.enabled").equalsIgnoreCase("false")
        ? Optional.empty()
        : Optional.of(new Console(workspace, server.getRouter()));
  }

  /** Signs in whoever opens it, unless the token is the user's own, which is never printed. */
  public String link() {
    return "http://127.0.0.1:" + port + "/" + guard.fragment();
  }

  @Override
  public void close() {
    api.close();
    overview.close();
    lake.close();
  }
}

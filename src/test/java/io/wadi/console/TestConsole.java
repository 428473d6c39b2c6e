package io.wadi.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.wadi.camel.metrics.MetricsPage;
import io.wadi.camel.reload.ProjectMain;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.component.platform.http.main.ManagementHttpServer;

/** A project that runs in this process, and a client that may send any header. */
final class TestConsole implements AutoCloseable {
  record Answer(int status, String headers, String body) {
    JsonNode json() throws IOException {
      assertThat(status).as(body).isEqualTo(200);
      return Api.JSON.readTree(body);
    }
  }

  private final ProjectMain main;
  private final Console console;
  private final URI link;

  TestConsole(Path project) throws IOException {
    Files.createDirectories(project.resolve("routes"));
    main = new ProjectMain(project);
    main.addOverrideProperty("camel.management.port", "0");
    main.start();
    MetricsPage.serve(main.getCamelContext());
    console = Console.open(main.getCamelContext()).orElseThrow();
    link = URI.create(console.link());
  }

  String listensOn() {
    return main.getCamelContext().hasService(ManagementHttpServer.class).getHost();
  }

  String link() {
    return link.toString();
  }

  String host() {
    return link.getAuthority();
  }

  JsonNode get(String path) throws IOException {
    return call("GET", path, Map.of()).json();
  }

  Answer call(String method, String path, Object body) throws IOException {
    return send(method + " /api/" + path, Map.of(), Api.JSON.writeValueAsString(body));
  }

  /** The headers replace those that the page would send. */
  Answer send(String request, Map<String, String> headers, String body) {
    byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
    Map<String, String> all = new HashMap<>();
    all.put("Host", host());
    all.put("Authorization", link.getFragment().replace("token=", "Bearer "));
    all.put("Content-Length", String.valueOf(bytes.length));
    all.putAll(headers);
    StringBuilder head = new StringBuilder(request + " HTTP/1.1\r\n");
    all.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), link.getPort())) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write((head + "\r\n" + body).getBytes(StandardCharsets.UTF_8));
      return read(new BufferedInputStream(socket.getInputStream()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Answer read(InputStream in) throws IOException {
    String head = "";
    while (!head.endsWith("\r\n\r\n")) {
      head += (char) in.readNBytes(1)[0];
    }
    int length = Integer.parseInt(head.replaceFirst("(?is).*content-length: (\\d+).*", "$1"));
    return new Answer(
        Integer.parseInt(head.split(" ", 3)[1]),
        head,
        new String(in.readNBytes(length), StandardCharsets.UTF_8));
  }

  @Override
  public void close() {
    console.close();
    main.stop();
  }
}

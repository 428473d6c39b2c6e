package io.wadi.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.wadi.cli.Wadi;
import io.wadi.testing.JavaProcess;
import io.wadi.testing.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** {@code wadi run} in a process of its own, seen as an operator sees it. */
final class Instance extends JavaProcess {
  static final int HEAP_MB = 256;
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final int port;

  /** The log comes through a pipe, which a full disk does not stop. */
  Instance(Path project, List<String> javaOptions, Consumer<String> log) throws IOException {
    this(project, javaOptions, Postgres.freePort());
    new Thread(() -> copyLog(log), "instance-log").start();
  }

  private Instance(Path project, List<String> javaOptions, int port) throws IOException {
    super(start(project, javaOptions, port));
    this.port = port;
  }

  private static Process start(Path project, List<String> javaOptions, int port)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(program("java")));
    command.addAll(javaOptions);
    command.add("-Xmx" + HEAP_MB + "m");
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(project.resolveSibling("tmp")));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Wadi.class.getName()));
    command.addAll(List.of("run", project.toString(), "--port", String.valueOf(port)));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // As the launcher and the image do.
    builder.environment().put("MALLOC_ARENA_MAX", "2");
    return builder.start();
  }

  boolean isHealthy() throws IOException, InterruptedException {
    return health().path("status").asText().equals("UP");
  }

  boolean healthNames(String job, Predicate<String> code) throws IOException, InterruptedException {
    for (JsonNode check : health().path("checks")) {
      if (check.path("name").asText().contains(job) && code.test(check.toString())) {
        return check.path("status").asText().equals("DOWN");
      }
    }
    return false;
  }

  JsonNode health() throws IOException, InterruptedException {
    return new ObjectMapper().readTree(get("/observe/health"));
  }

  String get(String path) throws IOException, InterruptedException {
    URI address = URI.create("http://127.0.0.1:" + port + path);
    HttpRequest request = HttpRequest.newBuilder(address).timeout(Duration.ofSeconds(30)).build();
    return HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  /** Has the kernel refuse each byte that the process writes to a file, as a full disk does. */
  void setDiskFull(boolean full) throws IOException {
    run("prlimit", "--pid", String.valueOf(pid()), "--fsize=" + (full ? "0:" : "unlimited:"));
  }

  private void copyLog(Consumer<String> log) {
    try {
      process.inputReader(UTF_8).lines().forEach(log);
    } catch (UncheckedIOException e) {
      // A kill closes the pipe.
    }
  }
}

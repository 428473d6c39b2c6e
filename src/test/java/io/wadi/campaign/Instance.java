package io.wadi.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.wadi.cli.Wadi;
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
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** {@code wadi run} in a process of its own, seen as an operator sees it. */
final class Instance implements AutoCloseable {
  static final int HEAP_MB = 256;
  private static final Path PROGRAMS = Path.of(System.getProperty("java.home"), "bin");
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final int port = Postgres.freePort();
  private final Process process;

  /** The log comes through a pipe, which a full disk does not stop. */
  Instance(Path project, List<String> javaOptions, Consumer<String> log) throws IOException {
    List<String> command = new ArrayList<>(List.of(PROGRAMS.resolve("java").toString()));
    command.addAll(javaOptions);
    command.add("-Xmx" + HEAP_MB + "m");
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(project.resolveSibling("tmp")));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Wadi.class.getName()));
    command.addAll(List.of("run", project.toString(), "--port", String.valueOf(port)));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // As the launcher and the image do.
    builder.environment().put("MALLOC_ARENA_MAX", "2");
    process = builder.start();
    new Thread(() -> copyLog(log), "instance-log").start();
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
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

  void signal(String name) throws IOException {
    run("sh", "-c", "kill -" + name + " " + pid());
  }

  /** Has the kernel refuse each byte that the process writes to a file, as a full disk does. */
  void setDiskFull(boolean full) throws IOException {
    run("prlimit", "--pid", String.valueOf(pid()), "--fsize=" + (full ? "0:" : "unlimited:"));
  }

  String diagnose(String... command) throws IOException {
    return run(
        PROGRAMS.resolve("jcmd").toString(), String.valueOf(pid()), String.join(" ", command));
  }

  int awaitExit() {
    return process.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
  }

  private void copyLog(Consumer<String> log) {
    try {
      process.inputReader(UTF_8).lines().forEach(log);
    } catch (UncheckedIOException e) {
      // A kill closes the pipe.
    }
  }

  private static String run(String... command) throws IOException {
    Process program = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(program.getInputStream().readAllBytes(), UTF_8);
    if (program.onExit().join().exitValue() != 0) {
      throw new IOException(List.of(command) + " failed: " + output);
    }
    return output;
  }

  /** As by {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

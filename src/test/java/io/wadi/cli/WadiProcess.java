package io.wadi.cli;

import io.wadi.testing.JavaProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Wadi in a process of its own, which a test can kill or freeze. */
final class WadiProcess extends JavaProcess {
  private final Path log;

  WadiProcess(Path folder, Object... arguments) throws IOException {
    this(Map.of(), folder, arguments);
  }

  WadiProcess(Map<String, String> environment, Path folder, Object... arguments)
      throws IOException {
    this(Files.createTempFile(folder, "wadi", ".log"), environment, List.of(arguments));
  }

  private WadiProcess(Path log, Map<String, String> environment, List<Object> arguments)
      throws IOException {
    super(start(log, environment, arguments));
    this.log = log;
  }

  private static Process start(Path log, Map<String, String> environment, List<Object> arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(program("java")));
    command.addAll(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Wadi.class.getName()));
    arguments.stream().map(String::valueOf).forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    return builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

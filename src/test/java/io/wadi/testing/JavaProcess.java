package io.wadi.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A JVM that a test can signal, look into and kill. */
public abstract class JavaProcess implements AutoCloseable {
  protected final Process process;

  protected JavaProcess(Process process) {
    this.process = process;
  }

  /** A program of the JDK that runs the tests. */
  protected static String program(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public void signal(String name) throws IOException {
    run("sh", "-c", "kill -" + name + " " + pid());
  }

  public String diagnose(String command) throws IOException {
    return run(program("jcmd"), String.valueOf(pid()), command);
  }

  /** Its exit code, or else what each thread waits for. */
  public String whereabouts() {
    try {
      return isAlive() ? diagnose("Thread.print") : "Ended with " + process.exitValue() + "\n";
    } catch (IOException e) {
      return "Does not answer: " + e.getMessage();
    }
  }

  public int awaitExit() {
    return process.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
  }

  protected static String run(String... command) throws IOException {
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

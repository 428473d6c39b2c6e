package io.wadi.cli;

import io.wadi.job.Options;
import io.wadi.lake.duck.FileCache;
import io.wadi.lake.query.Lake;
import picocli.CommandLine.Option;

/** Where a lake is, and how much of this machine a command may use to read it. */
final class LakeOptions {
  @Option(
      names = "--root",
      paramLabel = "STORE",
      required = true,
      description =
          "The lake: a folder, a storage URL or a connection string with ;Container=NAME.")
  private String root = "";

  @Option(
      names = "--cache",
      paramLabel = "SIZE",
      description = "The disk space for copies of remote files. Default: ${DEFAULT-VALUE}")
  private String cache = (FileCache.DEFAULT_BYTES >> 30) + "GB";

  Lake open() {
    return new Lake(Arguments.store(root), Options.size("--cache", cache));
  }
}

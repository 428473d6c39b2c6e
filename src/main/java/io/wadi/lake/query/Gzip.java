package io.wadi.lake.query;

import io.wadi.event.OperatorException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** DuckDB reads a gzip file that was cut short as far as it goes, and says nothing. */
final class Gzip {
  private static final int BUFFER_BYTES = 64 << 10;

  private Gzip() {}

  /** Passes any file that is not gzip. {@code checkStopped} is run often, and throws to give up. */
  static void requireWhole(Path file, String name, Runnable checkStopped) {
    if (!isGzip(file)) {
      return;
    }
    try (InputStream packed = Files.newInputStream(file);
        InputStream unpacked = new GZIPInputStream(packed, BUFFER_BYTES)) {
      for (byte[] piece = new byte[BUFFER_BYTES]; unpacked.read(piece) >= 0; ) {
        checkStopped.run();
      }
    } catch (IOException e) {
      throw new OperatorException(
          "BAD_GZIP", name + " is damaged or cut short; restore it, or leave it out", e);
    }
  }

  private static boolean isGzip(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
    } catch (IOException e) {
      return false; // DuckDB will say why it cannot be read.
    }
  }
}

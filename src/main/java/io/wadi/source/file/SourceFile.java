package io.wadi.source.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** A file's bytes. Its streams outlive {@link #release}, since it reopens the file on demand. */
abstract class SourceFile {
  static final int FINGERPRINT_BYTES = 4096;

  abstract long size() throws IOException;

  /** Differs whenever the content does, and has no blanks. Empty if nothing tells for sure. */
  abstract String version();

  /** Reads at least one byte, or gives -1 at the end. */
  abstract int read(long offset, byte[] into, int at, int length) throws IOException;

  /** Gives up the descriptor. */
  abstract void release() throws IOException;

  /** Also gives up what was read ahead. */
  abstract void close();

  /** Names the file in messages. */
  @Override
  public abstract String toString();

  /** A checksum of the beginning and the end of the file's first bytes. */
  final long fingerprint(long length) throws IOException {
    int count = (int) Math.min(length, FINGERPRINT_BYTES);
    CRC32C checksum = new CRC32C();
    checksum.update(stream(0, count).readNBytes(count));
    checksum.update(stream(length - count, length).readNBytes(count));
    return checksum.getValue();
  }

  /** A checksum of the beginning alone. */
  final long head(long length) throws IOException {
    return checksum(Math.min(length, FINGERPRINT_BYTES));
  }

  /** A checksum of all the file's first bytes. */
  final long checksum(long length) throws IOException {
    CRC32C checksum = new CRC32C();
    stream(0, length)
        .transferTo(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
    return checksum.getValue();
  }

  final InputStream stream(long from, long to) {
    return new InputStream() {
      private long offset = from;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int at, int length) throws IOException {
        if (offset >= to) {
          return length == 0 ? 0 : -1;
        }
        int count = SourceFile.this.read(offset, into, at, Math.min(length, available()));
        offset += Math.max(count, 0);
        return count;
      }

      @Override
      public int available() {
        return (int) Math.min(Integer.MAX_VALUE, to - offset);
      }
    };
  }
}

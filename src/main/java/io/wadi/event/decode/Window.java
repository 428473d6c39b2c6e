package io.wadi.event.decode;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** The bytes of a stream that have been fetched and not yet used, and where they stand in it. */
public final class Window {
  private static final int STEP_BYTES = 256 << 10;
  private static final int FIRST_BYTES = 8 << 10;

  private final InputStream in;
  private final Checksum used;
  private byte[] bytes;
  private int length;
  private boolean atEnd;
  private long offset;
  private long line;
  private boolean midLine;

  /** Looks for an offset before {@code stop}, and may read up to {@code length}; -1 for none. */
  interface Search {
    int find(byte[] bytes, int stop, int length);
  }

  /** For a stream whose next byte has the given place. */
  public Window(InputStream in, long offset, long line, boolean midLine) {
    this(in, offset, line, midLine, new byte[0], new CRC32C());
  }

  /**
   * The same, starting with a buffer that nothing else uses while this window does.
   *
   * @param used the checksum of the stream's earlier bytes
   */
  public Window(
      InputStream in, long offset, long line, boolean midLine, byte[] buffer, Checksum used) {
    this.used = used;
    this.bytes = buffer;
    this.in = in;
    this.offset = offset;
    this.line = line;
    this.midLine = midLine;
  }

  public long offset() {
    return offset;
  }

  public long line() {
    return line;
  }

  /** Whether the last byte used was other than a line break. */
  public boolean midLine() {
    return midLine;
  }

  /** Of all bytes before the offset. */
  public long checksum() {
    return used.getValue();
  }

  /** Frees the memory that holds nothing, before a pause. */
  public void shrink() {
    bytes = Arrays.copyOf(bytes, length);
  }

  /** Reads on to a later offset. */
  public void skipTo(long target) throws IOException {
    while (offset < target) {
      fill(STEP_BYTES);
      if (length == 0) {
        throw new EOFException();
      }
      drop((int) Math.min(length, target - offset));
    }
  }

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  /** Whether the stream has nothing beyond the window. */
  boolean atEnd() {
    return atEnd;
  }

  /** Fetches until it holds as many bytes, or the stream ends. */
  void fill(int wanted) throws IOException {
    while (length < wanted && !atEnd) {
      if (length == bytes.length) {
        long expected = Math.max(length + 1L + in.available(), Math.max(FIRST_BYTES, 4L * length));
        bytes = Arrays.copyOf(bytes, (int) Math.min(wanted, expected));
      }
      int count =
          in.read(bytes, length, Math.min(Math.min(wanted, bytes.length) - length, STEP_BYTES));
      atEnd = count < 0;
      length += Math.max(count, 0);
    }
  }

  void drop(int count) {
    if (count > 0) {
      offset += count;
      used.update(bytes, 0, count);
      line += Text.countLines(bytes, 0, count);
      midLine = !Text.isLineBreak(bytes[count - 1]);
      length -= count;
      System.arraycopy(bytes, count, bytes, 0, length);
    }
  }

  /** Drops all up to what a search finds, or else up to the end of the stream. */
  void dropUntil(int lookahead, Search search) throws IOException {
    while (true) {
      fill(STEP_BYTES);
      int stop = atEnd ? length : length - lookahead;
      int found = search.find(bytes, stop, length);
      drop(found < 0 ? stop : found);
      if (found >= 0 || atEnd) {
        return;
      }
    }
  }
}

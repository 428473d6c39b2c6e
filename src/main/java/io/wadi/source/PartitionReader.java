package io.wadi.source;

import org.jspecify.annotations.Nullable;

/** Reads one partition in order. One thread owns it. */
public interface PartitionReader extends AutoCloseable {
  /** About how many bytes of bodies a slice holds, unless one message is larger. */
  int SLICE_BYTES = 1 << 20;

  /**
   * The next slice, or null when there is nothing to say yet. Never waits for new events. A reader
   * opened without a position soon gives a slice, even an empty one, so that its start is stored.
   */
  @Nullable Slice poll();

  /**
   * Like {@link #poll}, for a caller that wants only the next event and so spares a file's rest.
   */
  default @Nullable Slice peek() {
    return poll();
  }

  @Override
  void close();
}

package io.wadi.lake.landing;

import io.wadi.event.decode.ArchivedMessage;
import io.wadi.event.decode.RoutingWriter;
import io.wadi.store.Draft;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** A file that is being written. Its store's failures are unchecked, and pass through. */
final class OpenFile {
  private static final int BUFFER_BYTES = 64 << 10;

  private final Draft<Landed>.StagedFile staged;
  private final OutputStream buffer;
  private final RoutingWriter lines;
  private final long firstSequence;
  private long lastSequence;
  private long messages;

  OpenFile(Draft<Landed>.StagedFile staged, long firstSequence) {
    this.staged = staged;
    this.firstSequence = firstSequence;
    buffer = new BufferedOutputStream(staged, BUFFER_BYTES);
    lines = new RoutingWriter(buffer);
  }

  void add(ArchivedMessage message, long sequence) {
    try {
      lines.write(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    lastSequence = sequence;
    messages++;
  }

  long size() {
    try {
      buffer.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return staged.size();
  }

  /** Ends the staged file, which no reader sees before its manifest is won. */
  Landed.Range close() {
    try {
      buffer.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Landed.Range(firstSequence, lastSequence, messages);
  }
}

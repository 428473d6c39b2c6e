package io.wadi.lake.serve.wire;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** The body of one message from a client, or of one binary value in it, read front to back. */
public final class Message {
  private final ByteBuffer body;

  Message(byte[] body) {
    this.body = ByteBuffer.wrap(body);
  }

  /** Reads a length and what it covers. After a wrong length the connection is of no more use. */
  public static Message read(DataInputStream in, int maxBytes) throws IOException {
    int length = in.readInt();
    if (length < Integer.BYTES || length > maxBytes) {
      throw new ProtocolException(
          "a message of " + length + " bytes is refused; the limit is " + maxBytes);
    }
    byte[] body = in.readNBytes(length - Integer.BYTES);
    if (body.length < length - Integer.BYTES) {
      throw new EOFException();
    }
    return new Message(body);
  }

  public int int8() {
    return having(1).get();
  }

  public short int16() {
    return having(Short.BYTES).getShort();
  }

  /** How many items follow. */
  public int count() {
    return Short.toUnsignedInt(int16());
  }

  public int int32() {
    return having(Integer.BYTES).getInt();
  }

  long int64() {
    return having(Long.BYTES).getLong();
  }

  public byte[] bytes(int length) {
    having(length);
    byte[] bytes = new byte[length];
    body.get(bytes);
    return bytes;
  }

  /** Text that ends at a zero byte. */
  public String string() {
    int end = body.position();
    while (end < body.limit() && body.get(end) != 0) {
      end++;
    }
    byte[] text = bytes(end - body.position());
    int8();
    return utf8(text);
  }

  byte[] rest() {
    return bytes(body.remaining());
  }

  public static String utf8(byte[] bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw SqlState.BAD_ENCODING.error("invalid byte sequence for encoding \"UTF8\"");
    }
  }

  private ByteBuffer having(int length) {
    if (length < 0 || length > body.remaining()) {
      throw SqlState.PROTOCOL_VIOLATION.error("a message or value ends too early");
    }
    return body;
  }
}

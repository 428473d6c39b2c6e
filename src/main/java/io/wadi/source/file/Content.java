package io.wadi.source.file;

import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * Checksums by which the part of a file that was read is known under another name.
 *
 * @param head of its beginning, which finds the files that are worth a closer look
 * @param whole of all of it, or {@link #PACKED}
 */
record Content(long head, long whole) {
  static final Content EMPTY = new Content(0, 0);

  /** A compressed file ends in a checksum of its own, which its fingerprint covers. */
  static final long PACKED = -1;

  private static final int POLYNOMIAL = 0x82F63B78;

  /** Java cannot seed a CRC, so it is run backwards to find four bytes that have this one. */
  Checksum resume() {
    int state = ~(int) whole;
    for (int bit = 0; bit < Integer.SIZE; bit++) {
      state = state < 0 ? ((state ^ POLYNOMIAL) << 1) | 1 : state << 1;
    }
    Checksum checksum = new CRC32C();
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      checksum.update(~state >>> shift);
    }
    return checksum;
  }
}

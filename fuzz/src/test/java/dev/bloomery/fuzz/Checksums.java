package dev.bloomery.fuzz;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Mends a mutated Bloomery file, which its checksums would otherwise keep from every parser. */
final class Checksums {
  private static final int HEADER_LENGTH_AT = 12;
  private static final int HEADER_CHECKSUM_AT = 16;
  private static final int FIELDS_AT = 20;
  private static final int PAYLOAD_LENGTH_AT = 24;

  private Checksums() {}

  /**
   * Returns a copy whose checksums are right.
   *
   * @param trueLength whether to correct the payload's length too, or let the header lie about it
   */
  static byte[] repair(byte[] input, boolean trueLength) {
    byte[] bytes = input.clone();
    ByteBuffer file = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    int payloadEnd = bytes.length - Integer.BYTES;
    int headerEnd = payloadEnd < FIELDS_AT ? 0 : file.getInt(HEADER_LENGTH_AT);
    if (headerEnd < PAYLOAD_LENGTH_AT + Long.BYTES || headerEnd > payloadEnd) {
      return bytes;
    }
    if (trueLength) {
      file.putLong(PAYLOAD_LENGTH_AT, payloadEnd - headerEnd);
    }
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, HEADER_CHECKSUM_AT);
    crc.update(bytes, FIELDS_AT, headerEnd - FIELDS_AT);
    file.putInt(HEADER_CHECKSUM_AT, (int) crc.getValue());
    crc.reset();
    crc.update(bytes, headerEnd, payloadEnd - headerEnd);
    file.putInt(payloadEnd, (int) crc.getValue());
    return bytes;
  }
}

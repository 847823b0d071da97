package dev.bloomery.spark.internal.keys;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/** The bytes of one encoded value, in a buffer that grows and is reused. */
final class KeyBuffer {
  private ByteBuffer bytes = ByteBuffer.allocate(64).order(LITTLE_ENDIAN);

  /** Returns the buffer, with room for so many more bytes. An earlier result may be outdated. */
  ByteBuffer room(int more) {
    if (bytes.remaining() < more) {
      bytes = ByteBuffer.allocate(2 * (size() + more)).order(LITTLE_ENDIAN).put(bytes.flip());
    }
    return bytes;
  }

  void put(byte[] some) {
    room(some.length).put(some);
  }

  void setInt(int position, int value) {
    bytes.putInt(position, value);
  }

  void clear() {
    bytes.clear();
  }

  byte[] array() {
    return bytes.array();
  }

  int size() {
    return bytes.position();
  }
}

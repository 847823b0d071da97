package dev.bloomery.cli.input.source;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorOutputStream;

/**
 * The snappy and lz4 files of Hadoop and Spark. A block is its unpacked length and then chunks that
 * add up to it, each a length and raw compressed data. Lengths have four bytes, big-endian.
 */
final class HadoopBlocks extends InputStream {
  /** How far back snappy's copies reach, which is twice what Commons Compress expects. */
  static final int SNAPPY_WINDOW = 64 << 10;

  /** Hadoop's chunks are under 256 KiB unless it is told otherwise. */
  private static final int MAX_CHUNK_BYTES = 64 << 20;

  private static final int WRITTEN_BLOCK_BYTES = 64 << 10;

  private final DataInputStream in;
  private final boolean snappy;
  private final byte[] one = new byte[1];
  private InputStream chunk = nullInputStream();
  private long leftInBlock;

  HadoopBlocks(InputStream in, boolean snappy) {
    this.in = new DataInputStream(in);
    this.snappy = snappy;
  }

  /** Tells the two by their first twelve bytes: snappy's data starts with its unpacked length. */
  static boolean isSnappy(String head) {
    int block = head.charAt(1) << 16 | head.charAt(2) << 8 | head.charAt(3);
    int length = 0;
    for (int i = 8; i < Math.min(head.length(), 12); i++) {
      length |= (head.charAt(i) & 0x7F) << (7 * (i - 8));
      if (head.charAt(i) < 0x80) {
        break;
      }
    }
    // A longer block is cut into chunks of this size, which leaves room for snappy's worst case.
    return length == Math.min(block, (256 << 10) - (256 << 10) / 6 - 32) || length == block;
  }

  @Override
  public int read() throws IOException {
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read;
    while ((read = chunk.read(bytes, offset, length)) < 0) {
      if (!findChunk()) {
        return -1;
      }
    }
    leftInBlock -= read;
    if (leftInBlock < 0) {
      throw new IOException("a block is longer than it claims");
    }
    return read;
  }

  private boolean findChunk() throws IOException {
    while (leftInBlock == 0) {
      int first = in.read();
      if (first < 0) {
        return false;
      }
      leftInBlock = (long) first << 24 | in.readUnsignedByte() << 16 | in.readChar();
    }
    int size = in.readInt();
    if (size <= 0 || size > MAX_CHUNK_BYTES) {
      throw new IOException("a chunk claims " + size + " bytes");
    }
    InputStream packed = new ByteArrayInputStream(in.readNBytes(size));
    if (packed.available() < size) {
      throw new EOFException();
    }
    chunk =
        snappy
            ? new SnappyCompressorInputStream(packed, SNAPPY_WINDOW)
            : new BlockLZ4CompressorInputStream(packed);
    return true;
  }

  /** Returns a stream that writes blocks of one chunk each. */
  static OutputStream encoder(OutputStream file, boolean snappy) {
    DataOutputStream blocks = new DataOutputStream(file);
    OutputStream packer =
        new FilterOutputStream(blocks) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; done += WRITTEN_BLOCK_BYTES) {
              int count = Math.min(length - done, WRITTEN_BLOCK_BYTES);
              ByteArrayOutputStream packed = new ByteArrayOutputStream();
              try (OutputStream raw = rawEncoder(packed, count, snappy)) {
                raw.write(bytes, offset + done, count);
              }
              blocks.writeInt(count);
              blocks.writeInt(packed.size());
              packed.writeTo(blocks);
            }
          }
        };
    return new BufferedOutputStream(packer, WRITTEN_BLOCK_BYTES);
  }

  private static OutputStream rawEncoder(OutputStream out, int length, boolean snappy)
      throws IOException {
    return snappy
        ? new SnappyCompressorOutputStream(out, length)
        : new BlockLZ4CompressorOutputStream(
            out, BlockLZ4CompressorOutputStream.createParameterBuilder().tunedForSpeed().build());
  }
}

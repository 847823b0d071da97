package dev.bloomery.internal.mapped;

import dev.bloomery.internal.format.PartIndex;
import dev.bloomery.internal.format.PartIndex.Part;
import dev.bloomery.internal.storage.MappedWords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The parts of a split filter, each mapped by itself. No file stays open, and the mappings outlive
 * the files, which go when the filter is replaced.
 */
final class MappedParts {
  /** A page that spans two parts is a copy, so pages are this many times smaller than parts. */
  private static final int PAGES_PER_PART = 256;

  private static final int SMALLEST_PAGE_WORDS = 512;

  private final PartIndex index;
  private final NavigableMap<Long, ByteBuffer> byOffset = new TreeMap<>();
  private final Map<Part, ByteBuffer> byPart = new HashMap<>();

  MappedParts(Path path, PartIndex index) throws IOException {
    this.index = index;
    long offset = 0;
    for (Part part : index.parts()) {
      try (FileChannel file = index.openPart(path, part)) {
        ByteBuffer mapped = file.map(MapMode.READ_ONLY, 0, part.bytes());
        byOffset.put(offset, mapped);
        byPart.put(part, mapped);
      }
      offset += part.bytes();
    }
  }

  /** Returns some words of the payload. */
  MappedWords words(long offset, long count) throws IOException {
    long wordsEach = index.header().summary().payloadBytes() / Long.BYTES / byOffset.size();
    long page = Long.highestOneBit(Math.max(SMALLEST_PAGE_WORDS, wordsEach / PAGES_PER_PART));
    return new MappedWords(
        count, Long.numberOfTrailingZeros(page), (from, bytes) -> bytes(offset + from, bytes));
  }

  /** Returns some bytes of the payload, which are copied only if they span parts. */
  MappedByteBuffer bytes(long offset, int count) {
    ByteBuffer first = rest(offset);
    if (first.remaining() >= count) {
      return (MappedByteBuffer) first.limit(count);
    }
    ByteBuffer copy = ByteBuffer.allocateDirect(count);
    while (copy.hasRemaining()) {
      ByteBuffer next = rest(offset + copy.position());
      copy.put(next.limit(Math.min(next.limit(), copy.remaining())));
    }
    return (MappedByteBuffer) copy.flip().asReadOnlyBuffer();
  }

  /** Reads the ordinary file from a position on. */
  InputStream streamFrom(long position) {
    return index.join(
        (part, offset) ->
            streamOf(Objects.requireNonNull(byPart.get(part)).duplicate().position((int) offset)),
        position);
  }

  /** Returns what the part that has an offset holds from there on. */
  private ByteBuffer rest(long offset) {
    Map.Entry<Long, ByteBuffer> part = byOffset.floorEntry(offset);
    int from = (int) (offset - part.getKey());
    return part.getValue().slice(from, part.getValue().limit() - from);
  }

  /** The index asks for no more than a part has. */
  private static InputStream streamOf(ByteBuffer part) {
    return new InputStream() {
      @Override
      public int read() {
        return Byte.toUnsignedInt(part.get());
      }

      @Override
      public int read(byte[] bytes, int offset, int length) {
        part.get(bytes, offset, length);
        return length;
      }
    };
  }
}

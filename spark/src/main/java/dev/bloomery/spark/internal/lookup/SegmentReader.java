package dev.bloomery.spark.internal.lookup;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.bloom.Segments;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.spark.internal.store.FilterFile;
import dev.bloomery.spark.internal.store.FilterReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Asks a Bloom filter's file while holding one segment of it, for a task whose rows are sorted. */
final class SegmentReader {
  private final FilterFile file;
  private final Shape shape;
  private final Geometry geometry;
  private @Nullable FilterReader reader;
  private @Nullable Segments held;
  private int heldIndex;

  SegmentReader(FilterFile file) {
    this.file = file;
    this.shape = Shape.of(file.shape(), 0);
    this.geometry = Geometry.of(shape);
  }

  int segmentOf(long hash) {
    return (int) geometry.segment(hash);
  }

  boolean contains(long hash) {
    int index = segmentOf(hash);
    if (held == null || index != heldIndex) {
      try {
        held = read(index);
        heldIndex = index;
      } catch (IOException failure) {
        throw new UncheckedIOException(failure.getMessage(), failure);
      }
    }
    return held.contains(hash);
  }

  private Segments read(int index) throws IOException {
    if (reader == null) {
      FilterReader opened = file.open();
      TaskCompletionListener closer = task -> IOUtils.closeStream(opened);
      TaskContext.get().addTaskCompletionListener(closer);
      reader = opened;
    }
    Segments segment = new Segments(shape, index, index + 1);
    byte[] bytes = new byte[Math.multiplyExact(segment.words().limit(), Long.BYTES)];
    long start = file.payloadAt() + Segments.firstWord(shape, index) * Long.BYTES;
    new DataInputStream(reader.from(start)).readFully(bytes);
    segment.words().put(ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer());
    return segment;
  }
}

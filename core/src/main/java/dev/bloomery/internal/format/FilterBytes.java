package dev.bloomery.internal.format;

import dev.bloomery.StorableFilter;
import dev.bloomery.internal.math.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Collects a saved filter in an array, which {@link Envelope} sizes exactly before it writes. */
public final class FilterBytes extends ByteArrayOutputStream {
  private FilterBytes() {
    super(0);
  }

  /** Returns what a filter's {@code save} writes. */
  public static byte[] of(StorableFilter filter) {
    FilterBytes out = new FilterBytes();
    try {
      filter.save(out);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
    return out.count == out.buf.length ? out.buf : out.toByteArray();
  }

  void reserve(long bytes) {
    if (bytes > Limits.MAX_ARRAY - count) {
      throw new IllegalArgumentException(
          "the filter takes " + bytes + " bytes, more than an array holds; save it to a stream");
    }
    buf = Arrays.copyOf(buf, count + (int) bytes);
  }
}

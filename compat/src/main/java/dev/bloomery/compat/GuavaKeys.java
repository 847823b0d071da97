package dev.bloomery.compat;

import com.google.common.hash.Funnel;
import com.google.common.hash.PrimitiveSink;
import dev.bloomery.Keys;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Keys made by a Guava {@link Funnel}, so that a {@link GuavaFilter} hashes just what Guava does.
 *
 * <pre>{@code
 * GuavaFilter<Person> seen = GuavaFilter.load(path, GuavaKeys.of(PersonFunnel.INSTANCE));
 * }</pre>
 *
 * <p>No other class names Guava's, so a program that does not use this one needs no Guava.
 */
@SuppressWarnings("exports") // Whoever has a funnel to pass already reads its module.
public final class GuavaKeys {
  private GuavaKeys() {}

  /** Returns the keys that a funnel makes, with an id made of its class's name. */
  public static <K> Keys<K> of(Funnel<? super K> funnel) {
    String name =
        funnel instanceof Enum<?> constant
            ? constant.getDeclaringClass().getName() + "." + constant.name()
            // The rest of a lambda's name differs from run to run.
            : funnel.getClass().getName().replaceFirst("\\$\\$Lambda.*", "");
    return of("funnel:" + name, funnel);
  }

  /**
   * Returns the keys that a funnel makes, with an id as for {@link Keys#of}. Bloomery's own files
   * record the id, and with this one they still open once the funnel's class is renamed.
   */
  public static <K> Keys<K> of(String id, Funnel<? super K> funnel) {
    return Keys.of(id, new Encoder<K>(funnel));
  }

  /** Serialized keys name this record. */
  private record Encoder<K>(Funnel<? super K> funnel) implements Function<K, byte[]>, Serializable {
    @Override
    public byte[] apply(K key) {
      Sink sink = new Sink();
      funnel.funnel(key, sink);
      return sink.toBytes();
    }
  }

  /** Keeps the bytes that Guava's hasher would take in: numbers little-endian, and no lengths. */
  private static final class Sink implements PrimitiveSink {
    private ByteBuffer bytes = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);

    byte[] toBytes() {
      return Arrays.copyOf(bytes.array(), bytes.position());
    }

    private ByteBuffer roomFor(int count) {
      if (bytes.remaining() < count) {
        int capacity = Math.max(Math.addExact(bytes.position(), count), 2 * bytes.capacity());
        bytes = ByteBuffer.allocate(capacity).order(bytes.order()).put(bytes.flip());
      }
      return bytes;
    }

    @Override
    public PrimitiveSink putByte(byte value) {
      roomFor(Byte.BYTES).put(value);
      return this;
    }

    @Override
    public PrimitiveSink putBytes(byte[] values) {
      return putBytes(values, 0, values.length);
    }

    @Override
    public PrimitiveSink putBytes(byte[] values, int offset, int length) {
      roomFor(length).put(values, offset, length);
      return this;
    }

    @Override
    public PrimitiveSink putBytes(ByteBuffer values) {
      roomFor(values.remaining()).put(values);
      return this;
    }

    @Override
    public PrimitiveSink putShort(short value) {
      roomFor(Short.BYTES).putShort(value);
      return this;
    }

    @Override
    public PrimitiveSink putInt(int value) {
      roomFor(Integer.BYTES).putInt(value);
      return this;
    }

    @Override
    public PrimitiveSink putLong(long value) {
      roomFor(Long.BYTES).putLong(value);
      return this;
    }

    @Override
    public PrimitiveSink putFloat(float value) {
      return putInt(Float.floatToRawIntBits(value));
    }

    @Override
    public PrimitiveSink putDouble(double value) {
      return putLong(Double.doubleToRawLongBits(value));
    }

    @Override
    public PrimitiveSink putBoolean(boolean value) {
      return putByte((byte) (value ? 1 : 0));
    }

    @Override
    public PrimitiveSink putChar(char value) {
      return putShort((short) value);
    }

    @Override
    public PrimitiveSink putUnencodedChars(CharSequence text) {
      return putBytes(ForeignKeys.CHARS.encode(text.toString()));
    }

    @Override
    public PrimitiveSink putString(CharSequence text, Charset charset) {
      return putBytes(text.toString().getBytes(charset));
    }
  }
}

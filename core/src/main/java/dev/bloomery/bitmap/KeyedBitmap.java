package dev.bloomery.bitmap;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.ClearableFilter;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.MutableFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.base.AbstractFilter;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Spec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Supplier;

/**
 * A live view of a {@link Bitmap} whose keys are anything that encodes as a long, such as objects
 * with a numeric id. {@link Bitmap#withKeys} makes one.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class KeyedBitmap<K> extends AbstractFilter<K>
    implements RemovableFilter<K>,
        MergeableFilter<KeyedBitmap<K>>,
        MutableFilter<K>,
        ClearableFilter {

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final Bitmap bitmap;

  KeyedBitmap(Bitmap bitmap, Spec<K> spec, Supplier<FileImage> image) {
    super(spec, image);

    if (!keys().id().equals(Keys.LONG.id())) {
      throw new IllegalArgumentException(
          "a bitmap's keys must be " + Keys.LONG + ", got " + keys());
    }
    this.bitmap = bitmap;
  }

  /** Returns the bitmap behind this view. */
  public Bitmap bitmap() {
    return bitmap;
  }

  @Override
  public boolean mightContain(K key) {
    return bitmap.get(indexOf(key));
  }

  @Override
  public boolean add(K key) {
    return bitmap.add(indexOf(key));
  }

  @Override
  public boolean remove(K key) {
    return bitmap.remove(indexOf(key));
  }

  @Override
  public void merge(KeyedBitmap<K> other) {
    bitmap.merge(other.bitmap);
  }

  @Override
  public void clear() {
    bitmap.clear();
  }

  /** Returns the same view of an independent copy. */
  @Override
  public KeyedBitmap<K> copy() {
    return bitmap.copy().withKeys(keys());
  }

  @Override
  public FilterStats stats() {
    return bitmap.stats();
  }

  @Override
  public String toString() {
    return bitmap.toString();
  }

  private long indexOf(K key) {
    byte[] bytes = keys().encode(key);
    if (bytes.length != Long.BYTES) {
      throw new IllegalArgumentException("an encoded long key has 8 bytes, got " + bytes.length);
    }
    return (long) LONGS.get(bytes, 0);
  }
}

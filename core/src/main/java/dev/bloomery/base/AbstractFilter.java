package dev.bloomery.base;

import dev.bloomery.CopyableFilter;
import dev.bloomery.FilterHeader;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.internal.format.Contents;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.SerialForm;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What filters of every kind share: keys, metadata, saving and serialization. Lookups and adds stay
 * in each kind's own class, where the JIT sees only that kind's structure.
 *
 * @param <K> the type of the keys
 * @hidden
 */
@SuppressWarnings({"serial", "exports", "InvalidBlockTag"})
public abstract class AbstractFilter<K> implements CopyableFilter<K>, Serializable {
  /** The filter's kind, keys, capacity, rate and metadata. */
  protected final Spec<K> spec;

  private final Keys<K> keys;
  private final Supplier<FileImage> image;

  /** Takes what gives the file that the filter would be saved as at that moment. */
  protected AbstractFilter(Spec<K> spec, Supplier<FileImage> image) {
    this.spec = spec;
    this.keys = spec.keys();
    this.image = image;
  }

  @Override
  public final Keys<K> keys() {
    return keys;
  }

  @Override
  public final Metadata metadata() {
    return spec.metadata();
  }

  @Override
  public FilterHeader header() {
    return image.get().header();
  }

  @Override
  public void save(OutputStream out) throws IOException {
    image.get().write(out);
  }

  /**
   * Returns whether the other is a filter of the same kind, keys id, seed and shape, whose contents
   * are the same bit for bit. Metadata is left out. This may read both filters whole.
   */
  @Override
  public final boolean equals(@Nullable Object other) {
    try {
      return this == other
          || (other instanceof AbstractFilter<?> filter
              && Contents.areEqual(image.get(), filter.image.get()));
    } catch (IllegalStateException closed) {
      return false;
    }
  }

  /** Leaves out the contents, so that a filter that takes keys is still found in a map. */
  @Override
  public final int hashCode() {
    return 31 * spec.kind().code() + keys.hashCode();
  }

  @Override
  public String toString() {
    return spec.describe(this);
  }

  /** Returns what is serialized in the filter's place. */
  protected Object writeReplace() {
    return new SerialForm(this);
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    readObjectNoData();
  }

  /** Refuses a stream that holds a filter's fields, which no release writes. */
  private void readObjectNoData() throws InvalidObjectException {
    throw new InvalidObjectException("a filter is only read from its serial form");
  }
}

package dev.bloomery.cli.store;

import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomFilter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * An open filter.
 *
 * @param size what it was sized by, as far as that is known
 * @param unchecked whether its file has a stale checksum, so that damage would go unseen
 */
public record Stored(Filter<byte[]> filter, Design design, Size size, boolean unchecked) {
  /** Makes an empty filter on the heap. */
  public static Stored empty(Design design, Recipe recipe) throws IOException {
    Filter<byte[]> filter = design.make(recipe, new Spool(design, recipe.keys()));
    return new Stored(filter, design, recipe.size(), false);
  }

  /** Returns how its keys are hashed, or null for a foreign file, which does not say. */
  public @Nullable Keys<byte[]> keys() {
    return filter instanceof NativeFilter<byte[]> ours ? ours.keys() : null;
  }

  /** Returns the filter as one that takes keys, or refuses it. */
  public AddableFilter<byte[]> addable() {
    Ability.ADD.require(design);
    return (AddableFilter<byte[]>) filter;
  }

  /** Returns a filter that was opened with {@link Access#COPY} as a Bloom filter, or refuses it. */
  public BloomFilter<byte[]> bloom() {
    Ability.PACK.require(design);
    return (BloomFilter<byte[]>) filter;
  }

  /** Returns the filter as one that can be written out, which all are. */
  public StorableFilter storable() {
    return (StorableFilter) filter;
  }
}

package dev.bloomery.internal.bloom;

import dev.bloomery.Keys;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Batches in C, which can prefetch. The optional module {@code bloomery-native} provides it. */
public interface NativeKernel {
  /** The most keys in one call, during which the collector cannot move the filter. */
  int MOST_KEYS = 4096;

  /** What a call does with each key's blocks. */
  enum Action {
    /** Brings them into the cache. */
    FETCH,
    /** Answers whether they have all the key's bits. */
    TEST,
    /** Sets the key's bits, and answers whether any was clear. */
    SET
  }

  /**
   * Returns the kernel, unless its module is missing, cannot load its library, or is turned off.
   */
  static @Nullable NativeKernel find() {
    if ("false".equals(System.getProperty("bloomery.native"))) {
      return null;
    }
    try {
      return ServiceLoader.load(NativeKernel.class, NativeKernel.class.getClassLoader())
          .findFirst()
          .orElse(null);
    } catch (ServiceConfigurationError | LinkageError unavailable) {
      return null;
    }
  }

  /**
   * Acts on so many keys, in order.
   *
   * @param words one array of {@code HeapWords}
   * @param keys {@link Keys#LONG} with the filter's seed, or null if the values are hashes already
   * @param answers where the answers go from index {@code at} on, if they are wanted
   */
  void run(
      Action action,
      long[] words,
      Geometry.Salted geometry,
      @Nullable Keys<?> keys,
      long[] values,
      int from,
      int count,
      boolean @Nullable [] answers,
      int at);
}

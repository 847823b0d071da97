package dev.bloomery;

import java.io.Closeable;

/**
 * A filter file that is asked in place, so it needs no heap at any size. It keeps answering from
 * the file that it opened when another is renamed over its path, as a save does.
 *
 * <p>It was {@linkplain Verification verified} when it was opened. If the file is overwritten or
 * truncated, as {@code cp} does to it, a lookup throws {@link java.io.UncheckedIOException}. A
 * batch makes sure of that before it returns. A single lookup makes no system call, so it can miss
 * a truncation, and the JVM then throws an {@link InternalError}.
 *
 * @param <K> the type of the keys
 */
public interface MappedFilter<K> extends HashedFilter<K>, NativeFilter<K>, Closeable {
  /** Lets go of the file. Any later use throws {@link IllegalStateException}. */
  @Override
  void close();
}

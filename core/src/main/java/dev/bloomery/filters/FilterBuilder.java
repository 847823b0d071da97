package dev.bloomery.filters;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.StorableFilter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.parts.PartedBuild;
import dev.bloomery.internal.parts.PartedKind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Builds the file of a filter from more keys than the heap could hold, for a kind that can {@link
 * Ability#SPILL}.
 *
 * <pre>{@code
 * FilterVariant ribbon = FilterVariant.of(FilterKind.RIBBON);
 * try (FilterBuilder<String> builder = Filters.builder(Keys.STRING, ribbon, folder)) {
 *   for (String key : keys) {
 *     builder.add(key);
 *   }
 *   builder.build(1e-6).save(path);
 * }
 * }</pre>
 *
 * <p>What passes a quarter of the heap goes to one temporary file: 8 bytes for each key added, and
 * the filter itself. Closing deletes the file, and so does the end of the process. A builder is for
 * one thread, and uses all cores itself. Interrupting that thread ends the build with an {@link
 * java.io.InterruptedIOException}.
 *
 * @param <K> the type of the keys
 */
public final class FilterBuilder<K> implements Closeable {
  private final Keys<K> keys;
  private final FilterKind kind;
  private final PartedKind parted;
  private final PartedBuild build;
  private final Metadata metadata = new Metadata();

  FilterBuilder(Keys<K> keys, FilterKind kind, PartedKind parted, Path folder) {
    this.keys = keys;
    this.kind = kind;
    this.parted = parted;
    this.build = new PartedBuild(PartedBuild.Resources.of(folder));
  }

  /**
   * Takes a key, which may have come before.
   *
   * @throws IllegalStateException once the keys have been counted or built
   */
  public void add(K key) throws IOException {
    build.add(keys.hash(key));
  }

  /** Like {@link #add}, for a range of hashes that the builder's keys gave. */
  public void addEachHash(long[] hashes, int from, int to) throws IOException {
    Objects.checkFromToIndex(from, to, hashes.length);
    build.addAll(hashes, from, to);
  }

  /** Returns the notes that the file will have. */
  public Metadata metadata() {
    return metadata;
  }

  /** Returns the exact number of distinct hashes, by which to choose a rate. No key may follow. */
  public long countKeys() throws IOException {
    return build.keys();
  }

  /**
   * Builds a filter whose false-positive rate is at most {@code rate}. Save it before this builder
   * is closed, and load or map the file to ask it.
   *
   * @throws IllegalArgumentException if the rate is out of reach; another may then be tried
   */
  public StorableFilter build(double rate) throws IOException {
    Spec<K> spec = new Spec<>(kind, keys, build.keys(), rate, metadata);
    PartedBuild.Solved parts = build.solve(parted, rate);
    return out -> parted.write(out, spec, parts.outlines(), parts::writeWords);
  }

  /** Deletes the temporary file, if there is one. */
  @Override
  public void close() throws IOException {
    build.close();
  }
}

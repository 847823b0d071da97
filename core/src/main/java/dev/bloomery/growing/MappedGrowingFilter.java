package dev.bloomery.growing;

import dev.bloomery.FilterHeader;
import dev.bloomery.FilterStats;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.storage.BitFields;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/**
 * Lookups in a growing filter's file. Each copies its key's group of a dozen words, checks it, and
 * asks it as the heap's lookups do.
 *
 * @param <K> the type of the keys
 */
final class MappedGrowingFilter<K> implements NativeFilter<K>, HashedFilter<K> {
  /** Room for any group that random hashes make, short of billions of keys. */
  private static final ThreadLocal<long[]> GROUP = ThreadLocal.withInitial(() -> new long[256]);

  /** Enough keys for their cache misses to overlap. */
  private static final int RUN = 64;

  private final Spec<K> spec;
  private final GrowingShape shape;
  private final Words words;
  private final BitFields fields;

  MappedGrowingFilter(Spec<K> spec, GrowingShape shape, Words words) {
    this.spec = spec;
    this.shape = shape;
    this.words = words;
    this.fields = new BitFields(words);
  }

  @Override
  public boolean mightContainHash(long hash) {
    int node = Directory.nodeOf(hash, shape.pages());
    int place = Directory.placeOf(node);
    long key = hash << Directory.depthOf(node);
    long page = pageAt(place);
    int width = Page.width(words.get(page));
    long offsets = offsets(page, key);
    int start = Page.startOf(offsets);
    int length = Page.endOf(offsets) - start;
    check(width >= 1 && width <= Page.MAX_WIDTH, place);
    check(length >= 2 && page + start + length <= words.size(), place);

    long[] group = GROUP.get();
    if (group.length <= length) {
      group = new long[2 * length];
      GROUP.set(group);
    }
    int ones = 0;
    for (int i = 0; i < length; i++) {
      group[i] = words.get(page + start + i);
      ones += Long.bitCount(group[i]);
    }
    check(ones > Page.GROUP_BUCKETS && (group[0] & 1) == 1, place);
    check(Page.groupWords(Page.groupSize(group, 0), width) == length, place);
    return Page.contains(group, 0, length, width, key);
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    long[] notes = new long[3 * RUN];
    for (int start = from, keys; start < to; start += keys) {
      keys = Math.min(RUN, to - start);
      fetch(hashes, start, keys, notes);
      for (int i = start; i < start + keys; i++) {
        answers[i] = mightContainHash(hashes[i]);
      }
    }
  }

  /** Reads a run's pages, headers and groups in turn. Noting them makes the JIT keep the reads. */
  private void fetch(long[] hashes, int from, int keys, long[] notes) {
    for (int i = 0; i < keys; i++) {
      int node = Directory.nodeOf(hashes[from + i], shape.pages());
      notes[i] = pageAt(Directory.placeOf(node));
      notes[RUN + i] = hashes[from + i] << Directory.depthOf(node);
    }
    for (int i = 0; i < keys; i++) {
      notes[2 * RUN + i] = offsets(notes[i], notes[RUN + i]);
    }
    long last = words.size() - 1;
    for (int i = 0; i < keys; i++) {
      long start = Math.min(last, notes[i] + Page.startOf(notes[2 * RUN + i]));
      long end = Math.min(last, notes[i] + Page.endOf(notes[2 * RUN + i]));
      notes[i] = words.get(start) + words.get((start + end) >>> 1) + words.get(end - 1);
    }
  }

  private long pageAt(int place) {
    long page = words.get(place);
    check(page >= shape.pages() && page < words.size() - Page.HEADER_WORDS, place);
    return page;
  }

  private long offsets(long page, long key) {
    return fields.window(page * Long.SIZE + Page.offsetAt(Page.groupOf(key)));
  }

  private static void check(boolean sound, int place) {
    if (!sound) {
      IOException damage = GrowingFile.badPage(place);
      throw new UncheckedIOException(damage.getMessage(), damage);
    }
  }

  @Override
  public Keys<K> keys() {
    return spec.keys();
  }

  @Override
  public Metadata metadata() {
    return spec.metadata();
  }

  @Override
  public FilterStats stats() {
    return shape.stats(spec.rate());
  }

  @Override
  public FilterHeader header() {
    return image().header();
  }

  @Override
  public void save(OutputStream out) throws IOException {
    image().write(out);
  }

  private FileImage image() {
    return new FileImage(
        spec, shape.numbers(), words.size() * Long.BYTES, out -> out.putWords(words));
  }

  @Override
  public String toString() {
    return "GrowingFilter[keys=" + keys() + ", rate=" + spec.rate() + "]";
  }
}

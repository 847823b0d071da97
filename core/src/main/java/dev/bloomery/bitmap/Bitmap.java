package dev.bloomery.bitmap;

import static dev.bloomery.bitmap.Pages.PAGE_SHIFT;
import static dev.bloomery.bitmap.Pages.PAGE_WORDS;
import static dev.bloomery.bitmap.Pages.WORD;
import static dev.bloomery.bitmap.Pages.read;

import dev.bloomery.ClearableFilter;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.Metadata;
import dev.bloomery.MutableFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.base.AbstractFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.stream.LongStream;

/**
 * An exact set of longs from 0 to {@link #MAX_INDEX}, one bit each. It has no false positives.
 *
 * <pre>{@code
 * Bitmap active = new Bitmap().set(3).set(5_000_000_000L).flip(7).clear(3);
 * long first = active.nextSetBit(0); // 7
 * }</pre>
 *
 * <p>It grows by pages of 4096 bits, and only where a bit is set, so it suits numbers that lie
 * close together. Once it would take three quarters of the heap, an index that needs a new page is
 * refused with {@link FilterFullException}. It is a set: one removal undoes any number of adds.
 *
 * <p>Any number of threads may use it. A change to one bit is atomic. Whatever spans many bits,
 * such as {@link #or} or {@link #count}, is atomic for each 64 of them but not as a whole.
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class Bitmap extends AbstractFilter<Long>
    implements RemovableFilter<Long>,
        MergeableFilter<Bitmap>,
        MutableFilter<Long>,
        ClearableFilter {
  /** The greatest index: 2^40 - 1, about 1.1e12. */
  public static final long MAX_INDEX = ((long) Pages.MAX_PAGES << PAGE_SHIFT) - 1;

  private record AsView(KeyedBitmap<Long> view) implements Serializable {
    private Object readResolve() {
      return view.bitmap();
    }
  }

  private final Pages pages;

  /** Creates an empty bitmap. */
  public Bitmap() {
    this(new Metadata());
  }

  private Bitmap(Metadata metadata) {
    this(new Spec<>(FilterKind.BITMAP, Keys.LONG, MAX_INDEX + 1, 0, metadata), new Pages());
  }

  private Bitmap(Spec<Long> spec, Pages pages) {
    super(spec, () -> pages.image(spec));
    this.pages = pages;
  }

  /** Returns the size of a bitmap of the indexes from 0 to {@code capacity - 1}. */
  public static long bitsFor(long capacity) {
    return (pageOf(Limits.checkRange("capacity", capacity, 1, MAX_INDEX + 1) - 1) + 1L)
        << PAGE_SHIFT;
  }

  /**
   * Loads a saved bitmap.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged or of another kind
   */
  public static Bitmap load(Path path) throws IOException {
    return load(path, Keys.LONG).bitmap();
  }

  /** Loads a saved bitmap from a stream, which is left open just past its last byte. */
  public static Bitmap load(InputStream in) throws IOException {
    return load(in, Keys.LONG).bitmap();
  }

  /** Loads a saved bitmap, to be used {@link #withKeys with other keys} that encode longs. */
  public static <K> KeyedBitmap<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.BITMAP, keys.withSeed(0), Bitmap::parse);
  }

  /** Loads a saved bitmap from a stream, to be used {@link #withKeys with other keys}. */
  public static <K> KeyedBitmap<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.BITMAP, keys.withSeed(0), Bitmap::parse);
  }

  static <K> KeyedBitmap<K> parse(Spec<K> spec, Header header, Payload payload) throws IOException {
    Bitmap bitmap = new Bitmap(spec.metadata());
    KeyedBitmap<K> keyed = bitmap.withKeys(spec.keys());
    long count = Limits.checkRange("page count", header.shape(1)[0], 0, Pages.MAX_PAGES);
    long number = -1;
    try {
      for (long i = 0; i < count; i++) {
        number =
            Limits.checkRange("page number", payload.getLong(), number + 1, Pages.MAX_PAGES - 1);
        long[] page = bitmap.pages.get((int) number);
        for (int word = 0; word < PAGE_WORDS; word++) {
          page[word] = payload.getLong();
        }
      }
    } catch (FilterFullException tooLarge) {
      throw new IOException(tooLarge.getMessage(), tooLarge);
    }
    return keyed;
  }

  /**
   * Returns a live view that takes other keys which encode longs, such as {@code
   * Keys.LONG.from(User::id)}.
   *
   * @throws IllegalArgumentException if their id is not that of {@link Keys#LONG}
   */
  public <K> KeyedBitmap<K> withKeys(Keys<K> keys) {
    Spec<K> keyed = new Spec<>(spec.kind(), keys, spec.capacity(), spec.rate(), metadata());
    return new KeyedBitmap<>(this, keyed, () -> pages.image(spec));
  }

  /** Returns whether a bit is set. No index outside the range is. */
  public boolean get(long index) {
    long[] page = inRange(index) ? pages.find(pageOf(index)) : null;
    return page != null && (read(page, wordOf(index)) & (1L << index)) != 0;
  }

  /**
   * Sets a bit, and returns this bitmap.
   *
   * @throws IllegalArgumentException if the index is negative or past {@link #MAX_INDEX}
   */
  public Bitmap set(long index) {
    add(index);
    return this;
  }

  /** Clears a bit, and returns this bitmap. */
  public Bitmap clear(long index) {
    remove(index);
    return this;
  }

  /**
   * Sets a clear bit or clears a set one, and returns this bitmap.
   *
   * @throws IllegalArgumentException if the index is negative or past {@link #MAX_INDEX}
   */
  public Bitmap flip(long index) {
    Operator.XOR.apply(pageFor(index), wordOf(index), 1L << index);
    return this;
  }

  /** Like {@link #set}, but returns whether the bit was clear. */
  public boolean add(long index) {
    return (Operator.OR.apply(pageFor(index), wordOf(index), 1L << index) & (1L << index)) == 0;
  }

  @Override
  public boolean add(Long key) {
    return add(key.longValue());
  }

  /** Like {@link #clear(long)}, but returns whether the bit was set. */
  public boolean remove(long index) {
    return get(index)
        && (Operator.AND_NOT.apply(pageFor(index), wordOf(index), 1L << index) & (1L << index))
            != 0;
  }

  @Override
  public boolean remove(Long key) {
    return remove(key.longValue());
  }

  @Override
  public boolean mightContain(Long key) {
    return get(key);
  }

  /** Counts the bits that are set. */
  public long count() {
    return pages.numbers().mapToLong(pages::countIn).sum();
  }

  /**
   * Returns the least set index that is at least {@code from}, or -1 if there is none.
   *
   * @throws IllegalArgumentException if {@code from} is negative
   */
  public long nextSetBit(long from) {
    if (Limits.checkRange("index", from, 0, Long.MAX_VALUE) > MAX_INDEX) {
      return -1;
    }
    for (int number = pages.next(pageOf(from));
        number != Pages.NONE;
        number = pages.next(number + 1)) {
      long[] page = pages.get(number);
      long start = (long) number << PAGE_SHIFT;
      for (long at = Math.max(from, start); pageOf(at) == number; at = (at | 63) + 1) {
        long rest = read(page, wordOf(at)) >>> at;
        if (rest != 0) {
          return at + Long.numberOfTrailingZeros(rest);
        }
      }
    }
    return -1;
  }

  /** Returns the set indexes in ascending order. */
  public LongStream stream() {
    return LongStream.iterate(nextSetBit(0), index -> index >= 0, index -> nextSetBit(index + 1));
  }

  /** Keeps only the bits that the other has too, and returns this bitmap. */
  public Bitmap and(Bitmap other) {
    return combine(Operator.AND, other, pages.numbers().toArray());
  }

  /** Sets the bits that the other has, and returns this bitmap. */
  public Bitmap or(Bitmap other) {
    return combine(Operator.OR, other, other.pages.used());
  }

  /** Flips the bits that the other has, and returns this bitmap. */
  public Bitmap xor(Bitmap other) {
    return combine(Operator.XOR, other, other.pages.used());
  }

  /** Clears the bits that the other has, and returns this bitmap. */
  public Bitmap andNot(Bitmap other) {
    return combine(Operator.AND_NOT, other, pages.numbers().toArray());
  }

  /** The same as {@link #or}: any two bitmaps match. */
  @Override
  public void merge(Bitmap other) {
    or(other);
  }

  /** Clears every bit, and keeps the pages. */
  @Override
  public void clear() {
    andNot(this);
  }

  /** Returns an independent copy, without the pages that have become empty. */
  @Override
  public Bitmap copy() {
    return new Bitmap(spec.copy().metadata()).or(this);
  }

  /** The count of keys is exact, both rates are 0, and the capacity is the whole range. */
  @Override
  public FilterStats stats() {
    long count = count();
    long bits = pages.numbers().count() << PAGE_SHIFT;
    return new FilterStats(spec.capacity(), 0, bits, (double) count / Math.max(1, bits), count, 0);
  }

  @Override
  public String toString() {
    return "Bitmap[count=" + count() + "]";
  }

  @Override
  protected Object writeReplace() {
    return new AsView(withKeys(Keys.LONG));
  }

  private Bitmap combine(Operator operator, Bitmap other, int[] numbers) {
    // Every page is made first, so that a refusal changes no bit.
    for (int number : numbers) {
      pages.get(number);
    }
    for (int number : numbers) {
      long[] ours = pages.get(number);
      long[] theirs = other.pages.find(number);
      for (int word = 0; word < PAGE_WORDS; word++) {
        operator.apply(ours, word, theirs == null ? 0 : read(theirs, word));
      }
    }
    return this;
  }

  private long[] pageFor(long index) {
    return pages.get(pageOf(Limits.checkRange("a bitmap's index", index, 0, MAX_INDEX)));
  }

  private static boolean inRange(long index) {
    return index >= 0 && index <= MAX_INDEX;
  }

  private static int pageOf(long index) {
    return (int) (index >>> PAGE_SHIFT);
  }

  private static int wordOf(long index) {
    return (int) (index >>> 6) & (PAGE_WORDS - 1);
  }

  /** The atomic changes to a word. */
  private enum Operator {
    AND,
    OR,
    XOR,
    AND_NOT;

    /** Returns the word as it was. */
    long apply(long[] page, int word, long bits) {
      return switch (this) {
        case AND -> (long) WORD.getAndBitwiseAnd(page, word, bits);
        case OR -> (long) WORD.getAndBitwiseOr(page, word, bits);
        case XOR -> (long) WORD.getAndBitwiseXor(page, word, bits);
        case AND_NOT -> (long) WORD.getAndBitwiseAnd(page, word, ~bits);
      };
    }
  }
}

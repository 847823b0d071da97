package dev.bloomery.benchmarks.subjects;

import com.github.mgunlogson.cuckoofilter4j.CuckooFilter;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.primitives.Longs;
import dev.bloomery.benchmarks.subjects.Subject.Singles;
import java.lang.reflect.Constructor;
import orestes.bloomfilter.CountingBloomFilter;
import orestes.bloomfilter.FilterBuilder;
import org.apache.commons.collections4.bloomfilter.ArrayCountingBloomFilter;
import org.apache.commons.collections4.bloomfilter.CellExtractor;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.Hasher;
import org.apache.commons.collections4.bloomfilter.Shape;
import org.apache.commons.collections4.bloomfilter.SimpleBloomFilter;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.fastfilter.bloom.BlockedBloom;
import org.fastfilter.xor.XorFuse8;

/** Other libraries' filters, each driven through its fastest public way to take a long. */
final class Peers {
  private Peers() {}

  static Subject guava(long capacity, double rate) {
    BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), capacity, rate);
    return new Singles(filter::put, filter::mightContain, textbookBits(capacity, rate));
  }

  static Subject spark(long capacity, double rate) {
    var filter = org.apache.spark.util.sketch.BloomFilter.create(capacity, rate);
    return new Singles(filter::putLong, filter::mightContainLong, filter.bitSize());
  }

  static Subject dataSketches(long capacity, double rate) {
    var filter = BloomFilterBuilder.createByAccuracy(capacity, rate, 1);
    return new Singles(filter::update, filter::query, filter.getCapacity());
  }

  static Subject commons(long capacity, double rate) {
    Shape shape = Shape.fromNP((int) capacity, rate);
    SimpleBloomFilter filter = new SimpleBloomFilter(shape);
    return new Singles(
        key -> filter.merge(hasher(key)),
        key -> filter.contains(hasher(key)),
        shape.getNumberOfBits());
  }

  static Subject commonsCounting(long capacity, double rate) {
    Shape shape = Shape.fromNP((int) capacity, rate);
    ArrayCountingBloomFilter filter = new ArrayCountingBloomFilter(shape);
    return new Singles(
        // Far faster in a large filter than its merge(Hasher).
        key -> filter.add(CellExtractor.from(hasher(key).indices(shape))),
        key -> filter.contains(hasher(key)),
        (long) Integer.SIZE * shape.getNumberOfBits());
  }

  /** Commons Collections leaves hashing to its caller, so it gets one as cheap as Bloomery's. */
  private static Hasher hasher(long key) {
    return new EnhancedDoubleHasher(Workload.key(key), Workload.key(~key));
  }

  static Subject orestesCounting(long capacity, double rate) {
    CountingBloomFilter<Long> filter =
        new FilterBuilder((int) capacity, rate).countingBits(8).buildCountingBloomFilter();
    return new Singles(
        key -> filter.addRaw(Longs.toByteArray(key)),
        key -> filter.contains(Longs.toByteArray(key)),
        // It keeps a plain filter beside its counters.
        (8 + 1L) * filter.getSize());
  }

  static Subject parquet(long capacity, double rate) {
    int bytes = BlockSplitBloomFilter.optimalNumOfBits(capacity, rate) / Byte.SIZE;
    var filter = new BlockSplitBloomFilter(bytes, BlockSplitBloomFilter.UPPER_BOUND_BYTES);
    return new Singles(
        key -> filter.insertHash(filter.hash(key)),
        key -> filter.findHash(filter.hash(key)),
        (long) Byte.SIZE * filter.getBitsetSize());
  }

  static Subject fastFilter(long capacity, double rate) {
    // It is sized by whole bits per key, and only its package can create it empty.
    int bitsPerKey = (int) Math.ceil(1.1 * textbookBits(capacity, rate) / capacity);
    try {
      Constructor<BlockedBloom> empty =
          BlockedBloom.class.getDeclaredConstructor(int.class, int.class);
      empty.setAccessible(true);
      BlockedBloom filter = empty.newInstance((int) capacity, bitsPerKey);
      return new Singles(filter::add, filter::mayContain, filter.getBitCount());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("FastFilter's constructor has changed", e);
    }
  }

  static Subject xorFuse8(long capacity) {
    return new Deferred(
        capacity,
        keys -> {
          XorFuse8 filter = XorFuse8.construct(keys);
          return new Singles(Deferred::refuse, filter::mayContain, filter.getBitCount());
        });
  }

  static Subject cuckooFilter4j(long capacity, double rate) {
    CuckooFilter<Long> filter =
        new CuckooFilter.Builder<>(Funnels.longFunnel(), capacity)
            .withFalsePositiveRate(rate)
            .build();
    return new Singles(filter::put, filter::mightContain, filter.getStorageSize());
  }

  /** No filter at all: one random access for each key, in an array of a filter's size. */
  static Subject memoryFloor(long capacity, double rate) {
    long[] words = new long[(int) (textbookBits(capacity, rate) * 1.1 / Long.SIZE)];
    return new Singles(
        key -> words[(int) (((key >>> 32) * words.length) >>> 32)] |= 1,
        key -> (words[(int) (((key >>> 32) * words.length) >>> 32)] & 1) != 0,
        (long) Long.SIZE * words.length);
  }

  private static long textbookBits(long capacity, double rate) {
    return (long) (-capacity * Math.log(rate) / (Math.log(2) * Math.log(2)));
  }
}

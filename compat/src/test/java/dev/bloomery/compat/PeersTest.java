package dev.bloomery.compat;

import static dev.bloomery.testing.Samples.bytesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.compat.internal.hash.Murmur128;
import dev.bloomery.compat.internal.hash.SipHash;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.util.sketch.BloomFilter.Version;
import org.bitcoinj.core.BloomFilter.BloomUpdate;

/** Filters go back and forth between this module and the real libraries, and both add keys. */
@PropertyDefaults(tries = 60)
class PeersTest {
  record Job(int capacity, double rate, int seed) {}

  /** A real library's filter. */
  record Peer<K>(Consumer<K> add, Predicate<K> contains, StorableFilter stored) {}

  interface Reader<F> {
    F read(InputStream in) throws IOException;
  }

  @Provide
  Arbitrary<Job> jobs() {
    // Rates run from 0.4 to 1e-9, evenly in their exponent.
    Arbitrary<Double> rates =
        Arbitraries.integers().between(40, 900).map(exponent -> Math.pow(10, -exponent / 100.0));
    return Combinators.combine(
            Arbitraries.integers().between(1, 3000), rates, Arbitraries.integers())
        .as(Job::new);
  }

  @Property(seed = "1")
  void guava(@ForAll("jobs") Job job, @ForAll GuavaFilter.Strategy strategy) throws IOException {
    guava(job, strategy, Keys.BYTES, Funnels.byteArrayFunnel(), PeersTest::bytes);
    guava(job, strategy, Keys.STRING, Funnels.stringFunnel(UTF_8), PeersTest::text);
    guava(job, strategy, Keys.LONG, Funnels.longFunnel(), Random::nextLong);
    guava(job, strategy, Keys.INT, Funnels.integerFunnel(), Random::nextInt);
    guava(job, strategy, ForeignKeys.CHARS, Funnels.unencodedCharsFunnel(), PeersTest::text);
  }

  private static <K> void guava(
      Job job,
      GuavaFilter.Strategy strategy,
      Keys<K> keys,
      Funnel<? super K> funnel,
      Function<Random, K> draw)
      throws IOException {
    byte[] empty = bytesOf(BloomFilter.create(funnel, job.capacity, job.rate)::writeTo);
    // Guava reads the old strategy, but has no public way to create it.
    empty[0] = (byte) (strategy == GuavaFilter.Strategy.MURMUR128_MITZ_32 ? 0 : 1);
    exchange(
        job,
        draw,
        empty,
        GuavaFilter.create(keys, job.capacity, job.rate, strategy),
        in -> GuavaFilter.load(in, keys),
        in -> {
          BloomFilter<K> theirs = BloomFilter.readFrom(in, funnel);
          return new Peer<>(theirs::put, theirs::mightContain, theirs::writeTo);
        });
  }

  @Property(seed = "2")
  void spark(@ForAll("jobs") Job job, @ForAll Version version) throws IOException {
    spark(job, version, Keys.BYTES, PeersTest::bytes);
    spark(job, version, Keys.STRING, PeersTest::text);
    spark(job, version, Keys.LONG, Random::nextLong);
    spark(job, version, Keys.LONG.from(Integer::longValue), Random::nextInt);
  }

  private static <K> void spark(Job job, Version version, Keys<K> keys, Function<Random, K> draw)
      throws IOException {
    long bits = org.apache.spark.util.sketch.BloomFilter.optimalNumOfBits(job.capacity, job.rate);
    int seed = version == Version.V1 ? 0 : job.seed;
    exchange(
        job,
        draw,
        bytesOf(
            org.apache.spark.util.sketch.BloomFilter.create(version, job.capacity, bits, seed)
                ::writeTo),
        version == Version.V1
            ? SparkFilter.createV1(keys, job.capacity, job.rate)
            : SparkFilter.create(keys, job.capacity, job.rate, seed),
        in -> SparkFilter.load(in, keys),
        in -> {
          var theirs = org.apache.spark.util.sketch.BloomFilter.readFrom(in);
          return new Peer<>(theirs::put, theirs::mightContain, theirs::writeTo);
        });
  }

  @Property(seed = "3")
  void parquet(@ForAll("jobs") Job job) throws IOException {
    parquet(
        job, Keys.BYTES, PeersTest::bytes, (f, key) -> f.hash(Binary.fromConstantByteArray(key)));
    parquet(job, Keys.LONG, Random::nextLong, (f, key) -> f.hash(key.longValue()));
    parquet(job, Keys.INT, Random::nextInt, (f, key) -> f.hash(key.intValue()));
    parquet(job, ForeignKeys.FLOAT, Random::nextFloat, (f, key) -> f.hash(key.floatValue()));
    parquet(job, ForeignKeys.DOUBLE, Random::nextGaussian, (f, key) -> f.hash(key.doubleValue()));
  }

  private static <K> void parquet(
      Job job,
      Keys<K> keys,
      Function<Random, K> draw,
      BiFunction<BlockSplitBloomFilter, K, Long> hash)
      throws IOException {
    int bytes = BlockSplitBloomFilter.optimalNumOfBits(job.capacity, job.rate) / Byte.SIZE;
    exchange(
        job,
        draw,
        bytesOf(withHeader(new BlockSplitBloomFilter(bytes))),
        ParquetFilter.create(keys, job.capacity, job.rate),
        in -> ParquetFilter.load(in, keys),
        in -> {
          byte[] bitset = in.readNBytes(Util.readBloomFilterHeader(in).getNumBytes());
          assertThat(bytesOf(ParquetFilter.loadBitset(bitset, keys).asBitset())).isEqualTo(bitset);
          BlockSplitBloomFilter theirs = new BlockSplitBloomFilter(bitset);
          return new Peer<>(
              key -> theirs.insertHash(hash.apply(theirs, key)),
              key -> theirs.findHash(hash.apply(theirs, key)),
              withHeader(theirs));
        });
  }

  private static StorableFilter withHeader(BlockSplitBloomFilter filter) {
    return out -> {
      Util.writeBloomFilterHeader(
          new BloomFilterHeader(
              filter.getBitsetSize(),
              BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
              BloomFilterHash.XXHASH(new XxHash()),
              BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
          out);
      filter.writeTo(out);
    };
  }

  @Property(seed = "4", tries = 200)
  void bitcoinj(@ForAll("jobs") Job job, @ForAll BloomUpdate update) throws IOException {
    int flags = List.of(BloomUpdate.values()).indexOf(update);
    exchange(
        job,
        PeersTest::bytes,
        new org.bitcoinj.core.BloomFilter(job.capacity, job.rate, job.seed, update).serialize(),
        Bip37Filter.create(Keys.BYTES, job.capacity, job.rate, job.seed, flags),
        in -> Bip37Filter.load(in, Keys.BYTES),
        in -> {
          var theirs = org.bitcoinj.core.BloomFilter.read(ByteBuffer.wrap(in.readAllBytes()));
          return new Peer<>(theirs::insert, theirs::contains, out -> out.write(theirs.serialize()));
        });
  }

  @Property(seed = "5", tries = 500)
  void hashesOfGoAndBip158AgreeWithGuavas(
      @ForAll @Size(max = 70) byte[] key, @ForAll long k0, @ForAll long k1) {
    byte[] expected = Hashing.murmur3_128().hashBytes(Bytes.concat(key, new byte[] {1})).asBytes();
    Murmur128 extended = Murmur128.ofExtended(key, 0, key.length);
    assertThat(
            Bytes.concat(Keys.LONG.encode(extended.first()), Keys.LONG.encode(extended.second())))
        .isEqualTo(expected);
    assertThat(new SipHash(k0, k1).hash(key))
        .isEqualTo(Hashing.sipHash24(k0, k1).hashBytes(key).asLong());
  }

  /** Both fill an empty filter, open the other's, go on adding, and agree at every step. */
  private static <K> void exchange(
      Job job,
      Function<Random, K> draw,
      byte[] theirEmpty,
      ForeignBloomFilter<K> ourEmpty,
      Reader<ForeignBloomFilter<K>> ourReader,
      Reader<Peer<K>> theirReader)
      throws IOException {
    Random random = new Random(job.seed);
    ForeignBloomFilter<K> ours = ourEmpty;
    Peer<K> theirs = theirReader.read(new ByteArrayInputStream(theirEmpty));
    for (int round = 0; round < 2; round++) {
      List<K> added =
          Stream.generate(() -> draw.apply(random)).limit(job.capacity / 2 + 1).toList();
      ours.addAll(added);
      added.forEach(theirs.add);
      byte[] ourBytes = bytesOf(ours);
      byte[] theirBytes = bytesOf(theirs.stored);
      assertThat(ourBytes).isEqualTo(theirBytes);

      ours = ourReader.read(new ByteArrayInputStream(theirBytes));
      theirs = theirReader.read(new ByteArrayInputStream(ourBytes));
      assertThat(added).allMatch(ours::mightContain).allMatch(theirs.contains);
      for (int i = 0; i < 200; i++) {
        K probe = draw.apply(random);
        assertThat(ours.mightContain(probe)).isEqualTo(theirs.contains.test(probe));
      }
    }
  }

  private static byte[] bytes(Random random) {
    byte[] key = new byte[random.nextInt(70)];
    random.nextBytes(key);
    return key;
  }

  /** Draws from all chars, lone surrogates included. */
  private static String text(Random random) {
    return ByteBuffer.wrap(bytes(random)).asCharBuffer().toString();
  }
}

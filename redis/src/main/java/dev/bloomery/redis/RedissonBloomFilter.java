package dev.bloomery.redis;

import dev.bloomery.Filter;
import dev.bloomery.FilterStats;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lookups in an {@code RBloomFilter} where Redisson keeps it, so that a new filter can run beside
 * the old one until that expires. Get one from {@link RedisFilters#openRedisson}. It needs no
 * Redisson, never writes, and is safe for many threads.
 *
 * <p>If the filter was due to expire when it was opened, every key is absent from then on. If it
 * goes at any other time, or is made anew, lookups throw {@link FilterLostException}.
 *
 * @param <K> the type of the keys
 */
public final class RedissonBloomFilter<K> implements Filter<K> {
  private static final int MOST_READS = 8192;

  /** Redisson's own limit, which is that of a Redis string. */
  private static final long MOST_BITS = 1L << 32;

  /** Allows for the time that passed between Redis's reading its clock and this host's. */
  private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(1);

  private final Dispatcher dispatcher;
  private final String name;
  private final byte[] key;
  private final Function<? super K, byte[]> encoder;
  private final long bits;
  private final int probes;
  private final @Nullable Instant expiry;

  /** The bits of a known member. A missing string reads as zeros, and these tell it from one. */
  private final long[] memberBits;

  private RedissonBloomFilter(
      Dispatcher dispatcher,
      String name,
      Function<? super K, byte[]> encoder,
      String config,
      K member) {
    long[] numbers = Arrays.stream(config.split(" ")).mapToLong(Long::parseLong).toArray();
    this.dispatcher = dispatcher;
    this.name = name;
    this.key = Bytes.text(name);
    this.encoder = encoder;
    this.bits = Limits.checkRange("the Redisson filter's size", numbers[0], 1, MOST_BITS);
    this.probes = (int) Limits.checkRange("its hash iterations", numbers[1], 1, 255);
    this.expiry = numbers[2] < 0 ? null : Instant.now().plusMillis(numbers[2]);
    this.memberBits = bitsOf(member);
  }

  static <K> RedissonBloomFilter<K> open(
      Dispatcher dispatcher,
      String name,
      Function<? super K, byte[]> encoder,
      List<? extends K> members) {
    if (members.isEmpty()) {
      throw new IllegalArgumentException(
          "give at least one key that '" + name + "' holds, to check the encoder on");
    }
    String configKey = (name.contains("{") ? name : '{' + name + '}') + ":config";
    byte[] config = dispatcher.call(Run.of(Script.REDISSON, configKey));
    if (config.length == 0) {
      throw new NoSuchFilterException(name);
    }
    RedissonBloomFilter<K> filter =
        new RedissonBloomFilter<>(
            dispatcher, name, encoder, Bytes.parseText(config), members.get(0));
    for (int i = 0; i < members.size(); i++) {
      if (!filter.areSet(List.of(filter.bitsOf(members.get(i))))[0]) {
        throw new IllegalArgumentException(
            "known member %s reads as absent from '%s': the encoder must give the bytes of the codec that filled the filter"
                .formatted(i, name));
      }
    }
    return filter;
  }

  /** Returns when the filter was due to expire at the time that it was opened, if it was. */
  public Optional<Instant> expiry() {
    return Optional.ofNullable(expiry);
  }

  @Override
  public boolean mightContain(K key) {
    boolean[] answer = new boolean[1];
    mightContainEach(List.of(key), answer);
    return answer[0];
  }

  @Override
  public void mightContainEach(List<? extends K> keys, boolean[] answers) {
    Objects.checkFromToIndex(0, keys.size(), answers.length);
    int length = MOST_READS / probes;
    for (int at = 0; at < keys.size(); at += length) {
      List<long[]> asked = new ArrayList<>();
      keys.subList(at, Math.min(keys.size(), at + length)).forEach(one -> asked.add(bitsOf(one)));
      int count = asked.size();
      // The member goes last, so that it also tells of a loss in the middle of the pipeline.
      asked.add(memberBits);
      boolean[] found = areSet(asked);
      if (!found[count]) {
        checkExpired();
      }
      System.arraycopy(found, 0, answers, at, count);
    }
  }

  /**
   * Counts the set bits on the server. The capacity and the rate are those of a half-full filter.
   */
  @Override
  public FilterStats stats() {
    byte[] count = dispatcher.call(Run.of(Script.BITS, name));
    return BloomPlan.exact(bits, probes).statsAt(Bytes.parseDecimal(count));
  }

  @Override
  public String toString() {
    return "RedissonBloomFilter[name=" + name + ", bits=" + bits + ", k=" + probes + "]";
  }

  private void checkExpired() {
    if (expiry == null || Instant.now().isBefore(expiry.minus(EXPIRY_MARGIN))) {
      throw new FilterLostException(name, "Redisson's filter was evicted, deleted or made anew");
    }
  }

  private long[] bitsOf(K one) {
    long[] halves = HighwayHash.of(encoder.apply(one));
    long[] indexes = new long[probes];
    long hash = halves[0];
    for (int i = 0; i < probes; i++) {
      indexes[i] = (hash & Long.MAX_VALUE) % bits;
      hash += halves[1 - i % 2];
    }
    return indexes;
  }

  /** Says of each set of bits whether all of them are set. */
  private boolean[] areSet(List<long[]> sets) {
    List<Read> reads = new ArrayList<>(sets.size() * probes);
    for (long[] set : sets) {
      Arrays.stream(set).forEach(bit -> reads.add(Read.of(key, (int) (bit / Byte.SIZE), 1)));
    }
    dispatcher.run(dispatcher.send(reads));
    boolean[] all = new boolean[sets.size()];
    for (int i = 0; i < all.length; i++) {
      all[i] = true;
      for (int probe = 0; probe < probes; probe++) {
        // The string ends with its last set bit, and a byte's bits count from the most significant.
        byte[] reply = reads.get(i * probes + probe).reply();
        all[i] &= reply.length > 0 && (reply[0] << (sets.get(i)[probe] % Byte.SIZE) & 0x80) != 0;
      }
    }
    return all;
  }
}

package dev.bloomery.counting;

import dev.bloomery.Ability;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.counting.CounterTable.Rule;
import dev.bloomery.internal.bloom.Planner;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;

/**
 * How the counting filters are sized, made and read.
 *
 * @hidden It is public only so that the registry, in another package, can name it.
 */
@SuppressWarnings({"exports", "InvalidBlockTag"})
public final class CountingCodecs {
  /** Their variants. */
  public static final List<Codec> ALL =
      List.of(
          new TableCodec(
              FilterKind.COUNTING, "counting", "4-bit counters", CountingBloomFilter.class),
          new TableCodec(
              FilterKind.SPECTRAL, "spectral", "counts of any size", SpectralBloomFilter.class),
          new TableCodec(
              FilterKind.SPECTRAL,
              "minimal-increase",
              "spectral, with closer counts",
              MinimalIncreaseFilter.class),
          new TableCodec(
              FilterKind.DYNAMIC_COUNT,
              "dynamic-count",
              "counts of similar size",
              DynamicCountFilter.class),
          new TableCodec(FilterKind.D_LEFT, "d-left", "counted fingerprints", DLeftFilter.class));

  private CountingCodecs() {}

  /** It switches on the kind, as a lambda for each would slow the start of every command. */
  private static final class TableCodec extends Codec {
    private final boolean minimalIncrease;

    TableCodec(FilterKind kind, String name, String summary, Class<?> type) {
      super(kind, name, summary, type, Ability.MAP);
      this.minimalIncrease = type == MinimalIncreaseFilter.class;
    }

    @Override
    public long bits(Sizing sizing) {
      return switch (kind()) {
        case COUNTING -> CountingBloomFilter.bitsFor(sizing.capacity(), sizing.rate());
        case DYNAMIC_COUNT -> DynamicCountFilter.bitsFor(sizing.capacity(), sizing.rate());
        case D_LEFT -> DLeftFilter.bitsFor(sizing.capacity(), sizing.rate());
        default -> SpectralBloomFilter.bitsFor(sizing.capacity(), sizing.rate());
      };
    }

    @Override
    public double rateAt(Sizing sizing, long keys) {
      return kind() == FilterKind.D_LEFT
          ? DLeftPlan.of(sizing.capacity(), sizing.rate()).rate(keys)
          : Planner.fastest(sizing.capacity(), sizing.rate()).rateAt(keys);
    }

    @Override
    public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
      long capacity = sizing.capacity();
      double rate = sizing.rate();
      return switch (kind()) {
        case COUNTING -> CountingBloomFilter.create(keys, capacity, rate);
        case DYNAMIC_COUNT -> DynamicCountFilter.create(keys, capacity, rate);
        case D_LEFT -> DLeftFilter.create(keys, capacity, rate);
        default ->
            minimalIncrease
                ? MinimalIncreaseFilter.create(keys, capacity, rate)
                : SpectralBloomFilter.create(keys, capacity, rate);
      };
    }

    @Override
    public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
        throws IOException {
      return switch (kind()) {
        case COUNTING -> CountingBloomFilter.parse(spec, header, payload);
        case DYNAMIC_COUNT -> DynamicCountFilter.parse(spec, header, payload);
        case D_LEFT -> DLeftFilter.parse(spec, header, payload);
        default ->
            minimalIncrease
                ? MinimalIncreaseFilter.parse(spec, header, payload)
                : SpectralBloomFilter.parse(spec, header, payload);
      };
    }

    @Override
    public boolean knows(FilterHeader header) {
      return super.knows(header)
          && (kind() != FilterKind.SPECTRAL
              || minimalIncrease == (SpectralTable.ruleIn(header) == Rule.MINIMAL_INCREASE));
    }
  }
}

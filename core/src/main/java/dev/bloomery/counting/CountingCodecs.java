package dev.bloomery.counting;

import dev.bloomery.Ability;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.counting.CounterTable.Rule;
import dev.bloomery.internal.bloom.Shape;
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
          new CounterCodec(
              FilterKind.COUNTING, "counting", "4-bit counters", CountingBloomFilter.class),
          new CounterCodec(
              FilterKind.SPECTRAL, "spectral", "counts of any size", SpectralBloomFilter.class),
          new CounterCodec(
              FilterKind.SPECTRAL,
              "minimal-increase",
              "spectral, with closer counts",
              MinimalIncreaseFilter.class),
          new CounterCodec(
              FilterKind.DYNAMIC_COUNT,
              "dynamic-count",
              "counts of similar size",
              DynamicCountFilter.class),
          new DLeftCodec());

  private CountingCodecs() {}

  /** It switches on the kind, as a lambda for each would slow the start of every command. */
  private static final class CounterCodec extends Codec {
    private final boolean minimalIncrease;

    CounterCodec(FilterKind kind, String name, String summary, Class<?> type) {
      super(kind, name, summary, type, Ability.MAP);
      this.minimalIncrease = type == MinimalIncreaseFilter.class;
    }

    @Override
    public Sizing complete(Sizing asked) {
      return asked.withShape(cellsOf(asked).shape);
    }

    @Override
    public Sizing sizingOf(FilterHeader header) {
      long[] numbers = Header.shapeOf(header, Math.max(Shape.LENGTH, header.shape().size()));
      return super.sizingOf(header).withShape(Shape.of(numbers, 0));
    }

    @Override
    public long bits(Sizing sizing) {
      return switch (kind()) {
        case COUNTING -> cellsOf(sizing).size() * CountingTable.WIDTH;
        case DYNAMIC_COUNT -> cellsOf(sizing).size() * DynamicCountFilter.DEFAULT_BASE_BITS;
        default -> GroupedCounters.bitsFor(cellsOf(sizing).size());
      };
    }

    @Override
    public double rateAt(Sizing sizing, long keys) {
      return cellsOf(sizing).shape.rateAt(keys);
    }

    @Override
    public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
      Spec<K> spec = new Spec<>(kind(), keys, sizing.capacity(), sizing.rate());
      Cells cells = cellsOf(sizing);
      return switch (kind()) {
        case COUNTING -> CountingBloomFilter.empty(spec, cells);
        case DYNAMIC_COUNT ->
            DynamicCountFilter.empty(spec, cells, DynamicCountFilter.DEFAULT_BASE_BITS);
        default ->
            minimalIncrease
                ? MinimalIncreaseFilter.empty(spec, cells)
                : SpectralBloomFilter.empty(spec, cells);
      };
    }

    @Override
    public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
        throws IOException {
      return switch (kind()) {
        case COUNTING -> CountingBloomFilter.parse(spec, header, payload);
        case DYNAMIC_COUNT -> DynamicCountFilter.parse(spec, header, payload);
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

    private static Cells cellsOf(Sizing sizing) {
      Shape chosen = sizing.shape();
      return chosen != null ? new Cells(chosen) : Cells.of(sizing.capacity(), sizing.rate());
    }
  }

  private static final class DLeftCodec extends Codec {
    DLeftCodec() {
      super(FilterKind.D_LEFT, "d-left", "counted fingerprints", DLeftFilter.class, Ability.MAP);
    }

    @Override
    public long bits(Sizing sizing) {
      return DLeftFilter.bitsFor(sizing.capacity(), sizing.rate());
    }

    @Override
    public double rateAt(Sizing sizing, long keys) {
      return DLeftPlan.of(sizing.capacity(), sizing.rate()).rate(keys);
    }

    @Override
    public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
      return DLeftFilter.create(keys, sizing.capacity(), sizing.rate());
    }

    @Override
    public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
        throws IOException {
      return DLeftFilter.parse(spec, header, payload);
    }
  }
}

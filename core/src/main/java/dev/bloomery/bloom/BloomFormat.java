package dev.bloomery.bloom;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomPlan.Layout;
import dev.bloomery.internal.format.Damage;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.MappedFile;
import dev.bloomery.internal.format.PayloadReader;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.nio.file.Path;

/** A Bloom filter in the envelope: its plan is the shape, and its words are the payload. */
final class BloomFormat {
  static final int SHAPE_LENGTH = 4;

  /** A filter as it came out of a file. */
  record Opened<K>(Spec<K> spec, BloomBits bits) {}

  private BloomFormat() {}

  static long[] shape(BloomPlan plan) {
    long layout = plan.layout() == Layout.BLOCKED ? 0 : 1;
    return new long[] {layout, plan.segments(), plan.segmentBits(), plan.probes()};
  }

  /** Rebuilds a plan from the {@link #SHAPE_LENGTH} numbers at index {@code at}. */
  static BloomPlan plan(long[] shape, int at, long capacity, double rate) {
    Layout layout =
        Limits.checkRange("layout", shape[at], 0, 1) == 0 ? Layout.BLOCKED : Layout.CLASSIC;
    int segments = Math.toIntExact(shape[at + 1]);
    int probes = Math.toIntExact(shape[at + 3]);
    return new BloomPlan(layout, segments, shape[at + 2], probes, capacity, rate);
  }

  static BloomBits readBits(BloomPlan plan, PayloadReader payload) throws IOException {
    return BloomBits.over(plan, payload.getWords(plan.words()));
  }

  static <K> Opened<K> parse(Spec<K> spec, Header header, PayloadReader payload)
      throws IOException {
    return new Opened<>(spec, readBits(planOf(spec, header), payload));
  }

  static <K> Opened<K> map(Path path, MappedFile file, Keys<K> keys) throws IOException {
    Header header = file.header();
    try {
      Spec<K> spec = header.spec(FilterKind.BLOOM, keys);
      BloomPlan plan = planOf(spec, header);
      Limits.checkRange(
          "payload size", header.summary().payloadBytes(), plan.bytes(), plan.bytes());
      Spec<K> fixed =
          new Spec<>(
              spec.kind(), spec.keys(), spec.capacity(), spec.rate(), spec.metadata().frozen());
      return new Opened<>(fixed, BloomBits.over(plan, file.words()));
    } catch (IllegalArgumentException | ArithmeticException refusal) {
      throw Damage.in(path, Damage.of(refusal));
    } catch (FilterFormatException mismatch) {
      throw Damage.in(path, mismatch);
    }
  }

  private static BloomPlan planOf(Spec<?> spec, Header header) {
    return plan(header.shape(SHAPE_LENGTH), 0, spec.capacity(), spec.rate());
  }
}

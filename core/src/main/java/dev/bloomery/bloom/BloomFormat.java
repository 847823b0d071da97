package dev.bloomery.bloom;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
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
  /** A filter as it came out of a file. */
  record Opened<K>(Spec<K> spec, BloomBits bits) {}

  private BloomFormat() {}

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
    return BloomPlan.fromShape(
        header.shape(BloomPlan.SHAPE_LENGTH), 0, spec.capacity(), spec.rate());
  }
}

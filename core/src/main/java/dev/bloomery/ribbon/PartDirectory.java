package dev.bloomery.ribbon;

import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * What a file says before the words of its parts.
 *
 * @param width the columns in a block that is not wide
 */
record PartDirectory(int width, List<RibbonShape> outlines) {
  /** A word after the last part's, so that a lookup may read one column too many. */
  static final int SPARE = 1;

  private static final int NUMBER_BITS = Character.SIZE;
  private static final int NUMBERS_PER_WORD = Long.SIZE / NUMBER_BITS;
  private static final int MAX_NUMBERS = 1 << 25;

  /** Takes the outlines that solvers gave for a filter of this spec. */
  static PartDirectory of(Spec<?> spec, List<long[]> outlines) {
    return new PartDirectory(
        RibbonPlan.of(spec.capacity(), spec.rate()).width(),
        outlines.stream().map(numbers -> RibbonShape.read(numbers, 0)).toList());
  }

  static PartDirectory read(Header header, Payload payload) throws IOException {
    long[] shape = header.shape(2);
    long width = Limits.checkRange("fingerprint width", shape[0], 1, RibbonPlan.MAX_WIDTH);
    long count = Limits.checkRange("the directory's length", shape[1], 1, MAX_NUMBERS);
    long[] packed = payload.getLongs(wordsFor(count));
    long[] numbers = new long[(int) count];
    Arrays.setAll(numbers, i -> (char) (packed[i / NUMBERS_PER_WORD] >>> (i * NUMBER_BITS)));

    List<RibbonShape> outlines = new ArrayList<>();
    for (int at = 0; at < numbers.length; ) {
      RibbonShape outline = RibbonShape.read(numbers, at);
      outlines.add(outline);
      at += outline.length();
    }
    return new PartDirectory((int) width, outlines);
  }

  /** Returns the number of words that the parts take. */
  long partWords() {
    return sum(outline -> outline.words(width));
  }

  long payloadBytes() {
    return (wordsFor(count()) + partWords() + SPARE) * Long.BYTES;
  }

  long slots() {
    return sum(outline -> RibbonShape.blocksFor(outline.buckets())) * Equation.BLOCK;
  }

  /** Returns a whole file, around the words of its parts. */
  FileImage image(Spec<?> spec, Envelope.Body parts) {
    long[] packed = new long[(int) wordsFor(count())];
    int at = 0;
    for (RibbonShape outline : outlines) {
      for (long number : outline.numbers()) {
        packed[at / NUMBERS_PER_WORD] |= number << (at * NUMBER_BITS);
        at++;
      }
    }
    return new FileImage(
        spec,
        new long[] {width, count()},
        payloadBytes(),
        payload -> {
          payload.putLongs(packed);
          parts.write(payload);
          payload.putLongs(new long[SPARE]);
        });
  }

  private long count() {
    return sum(RibbonShape::length);
  }

  /** A stream would allocate more than a small filter's file holds. */
  private long sum(ToIntFunction<RibbonShape> figure) {
    long sum = 0;
    for (RibbonShape outline : outlines) {
      sum += figure.applyAsInt(outline);
    }
    return sum;
  }

  private static long wordsFor(long numbers) {
    return (numbers + NUMBERS_PER_WORD - 1) / NUMBERS_PER_WORD;
  }
}

package dev.bloomery.internal.parts;

import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * A kind of filter whose file is a row of parts, which a {@link RangeSplitter} finds and which can
 * be built anywhere and in any order. Its {@link Codec} implements this.
 */
public interface PartedKind {
  /** Builds parts, on one thread at a time. It keeps its working memory from one to the next. */
  interface Solver {
    /** Builds the part that has this range. */
    BuiltPart build(HashRange range, HashSource source) throws IOException;
  }

  /**
   * Returns a solver for a filter of so many distinct keys in all.
   *
   * @throws IllegalArgumentException if the rate is out of reach
   */
  Solver solver(long keys, double rate);

  /**
   * Writes a whole file.
   *
   * @param spec with the same number of keys and the same rate as the solvers had
   * @param outlines those of all the parts, in order
   * @param words writes the words of all the parts, in order
   */
  void write(OutputStream out, Spec<?> spec, List<long[]> outlines, Envelope.Body words)
      throws IOException;
}

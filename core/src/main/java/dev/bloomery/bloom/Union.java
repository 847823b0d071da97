package dev.bloomery.bloom;

import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.internal.storage.WordCursor;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Several Bloom filters of one shape, read as the OR of their words. */
final class Union<K> implements BloomView<K> {
  private final List<BloomView<K>> parts;
  private final BloomView<K> first;

  private Union(List<BloomView<K>> parts) {
    this.parts = parts;
    this.first = parts.get(0);
  }

  static <K> Union<K> of(List<BloomView<K>> parts) {
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("a union needs at least one filter");
    }
    Union<K> union = new Union<>(parts);
    Union<K> unused = union.pinned();
    return union;
  }

  @Override
  public BloomPlan plan() {
    return first.plan();
  }

  /** Checks each time that the parts match, since one may have been rebuilt to another size. */
  @Override
  public Union<K> pinned() {
    List<BloomView<K>> pinned = parts.stream().map(BloomView::pinned).toList();
    pinned.forEach(part -> BloomCodec.checkMatches(pinned.get(0), part));
    return new Union<>(pinned);
  }

  @Override
  public Keys<K> keys() {
    return first.keys();
  }

  @Override
  public Metadata metadata() {
    Metadata own = first.metadata();
    List<String> others =
        parts.stream().skip(1).flatMap(part -> part.metadata().exceptions().stream()).toList();
    return others.isEmpty() ? own : Metadata.of(own.asMap()).addExceptions(others).frozen();
  }

  @Override
  public boolean mightContainHash(long hash) {
    for (BloomView<K> part : parts) {
      if (part.mightContainHash(hash)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void readWords(long from, LongBuffer target) {
    pinned().readPinned(from, target);
  }

  private void readPinned(long from, LongBuffer target) {
    Objects.checkFromIndexSize(from, target.remaining(), plan().words());
    long[] piece = new long[Math.min(WordCursor.PIECE_WORDS, target.remaining())];
    long[] union = new long[piece.length];
    for (int count; target.hasRemaining(); from += count) {
      count = Math.min(piece.length, target.remaining());
      Arrays.fill(union, 0);
      for (BloomView<K> part : parts) {
        part.readWords(from, LongBuffer.wrap(piece, 0, count));
        for (int i = 0; i < count; i++) {
          union[i] |= piece[i];
        }
      }
      target.put(union, 0, count);
    }
  }

  @Override
  public FilterStats stats() {
    Union<K> pinned = pinned();
    BloomPlan plan = pinned.plan();
    WordCursor words = new WordCursor(pinned::readPinned, plan.words());
    long set = 0;
    for (long left = plan.words(); left > 0; left--) {
      set += Long.bitCount(words.next());
    }
    return plan.statsAt(set);
  }

  @Override
  public String toString() {
    return "Union" + parts;
  }
}

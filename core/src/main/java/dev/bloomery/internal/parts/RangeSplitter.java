package dev.bloomery.internal.parts;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the parts of a set: starting from all hashes, every range that holds over {@link
 * Part#MAX_KEYS} distinct ones is halved. So the parts depend on the set alone, and none is large
 * however the hashes crowd together. The work can be shared out as ranges of any one depth.
 */
public final class RangeSplitter {
  private RangeSplitter() {}

  /** Counts the distinct hashes in a range, which is halved as often as it must be. */
  public static List<Part> count(HashRange range, HashSource source, DistinctHashes room)
      throws IOException {
    if (room.gather(range, source)) {
      return List.of(new Part(range, room.count()));
    }
    List<Part> parts = new ArrayList<>(count(range.lowerHalf(), source, room));
    parts.addAll(count(range.upperHalf(), source, room));
    return parts;
  }

  /** Takes the counts of all hashes, in order, and joins the halves that need not have been cut. */
  public static List<Part> join(List<Part> counted) {
    List<Part> parts = new ArrayList<>();
    for (Part next : counted) {
      Part part = next;
      while (!parts.isEmpty() && belongTogether(parts.get(parts.size() - 1), part)) {
        part = new Part(part.range().whole(), parts.remove(parts.size() - 1).keys() + part.keys());
      }
      parts.add(part);
    }
    return parts;
  }

  private static boolean belongTogether(Part lower, Part upper) {
    return lower.range().whole().equals(upper.range().whole())
        && lower.keys() + upper.keys() <= Part.MAX_KEYS;
  }
}

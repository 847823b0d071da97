package dev.bloomery.internal.format;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import java.util.StringJoiner;

/** What a filter of any kind knows about itself, apart from its structure. */
public record Spec<K>(
    FilterKind kind, Keys<K> keys, long capacity, double rate, Metadata metadata) {

  /** Describes a new filter, which has no metadata yet. */
  public Spec(FilterKind kind, Keys<K> keys, long capacity, double rate) {
    this(kind, keys, capacity, rate, new Metadata());
  }

  /** Returns an equal spec whose metadata changes independently. */
  public Spec<K> copy() {
    return new Spec<>(kind, keys, capacity, rate, Metadata.of(metadata.asMap()));
  }

  /** Returns a filter's {@code toString}. It leaves out the seed, which may be a secret. */
  public String describe(Object filter, String... details) {
    StringJoiner text = new StringJoiner(", ", filter.getClass().getSimpleName() + "[", "]");
    text.add("keys=" + keys).add("capacity=" + capacity).add("rate=" + rate);
    for (String detail : details) {
      text.add(detail);
    }
    return text.toString();
  }

  /**
   * Returns an equal spec whose metadata refuses changes, for a header that is already in place.
   */
  public Spec<K> frozen() {
    return new Spec<>(kind, keys, capacity, rate, metadata.frozen());
  }

  /** Returns whether two filters' cells mean the same, so that they can be combined. */
  public boolean matches(Spec<?> other, Object shape, Object otherShape) {
    return keys.id().equals(other.keys.id())
        && keys.seed() == other.keys.seed()
        && shape.equals(otherShape);
  }

  /** Refuses to combine filters unless one {@link #matches} the other, and names the difference. */
  public void checkMatches(Spec<?> other, Object shape, Object otherShape) {
    if (!matches(other, shape, otherShape)) {
      checkEqual("keys", keys.id(), other.keys.id());
      if (keys.seed() != other.keys.seed()) {
        throw new IllegalArgumentException("the filters differ in seed");
      }
      checkEqual("capacity", capacity, other.capacity);
      checkEqual("rate", rate, other.rate);
      throw new IllegalArgumentException(
          "the filters differ in shape: %s and %s; plan one like the other, with Filters.planOf or build --like"
              .formatted(shape, otherShape));
    }
  }

  private static void checkEqual(String what, Object ours, Object theirs) {
    if (!ours.equals(theirs)) {
      throw new IllegalArgumentException(
          "the filters differ in " + what + ": " + ours + " and " + theirs);
    }
  }
}

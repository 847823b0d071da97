package dev.bloomery.filters;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.registry.Registry;
import java.util.ArrayList;
import java.util.List;

/**
 * One choice of filter, as the command's {@code --kind} names it. Most kinds have one variant. The
 * Bloom kind has {@code bloom} and {@code classic}, and the spectral kind has {@code spectral} and
 * {@code minimal-increase}. There is one instance of each.
 */
public final class FilterVariant {
  private static final List<FilterVariant> ALL = registered();

  final Codec codec;

  private FilterVariant(Codec codec) {
    this.codec = codec;
  }

  private static List<FilterVariant> registered() {
    List<FilterVariant> variants = new ArrayList<>();
    for (Codec codec : Registry.CODECS) {
      variants.add(new FilterVariant(codec));
    }
    return List.copyOf(variants);
  }

  /** Returns every variant, the default one first. */
  public static List<FilterVariant> all() {
    return ALL;
  }

  /**
   * Returns the variant with a name, in any letter case, and with {@code _} or {@code -}.
   *
   * @throws IllegalArgumentException listing the names, if there is none
   */
  public static FilterVariant named(String name) {
    String spelled = name.replace('_', '-');
    for (FilterVariant variant : ALL) {
      if (variant.name().equalsIgnoreCase(spelled)) {
        return variant;
      }
    }
    throw new IllegalArgumentException("the kind must be one of " + ALL + ", got '" + name + "'");
  }

  /**
   * Returns a kind's usual variant.
   *
   * @throws IllegalArgumentException for {@link FilterKind#PACKED}, which answers no lookups
   */
  public static FilterVariant of(FilterKind kind) {
    for (FilterVariant variant : ALL) {
      if (variant.kind() == kind) {
        return variant;
      }
    }
    throw new IllegalArgumentException(
        "a " + kind + " filter is made from a Bloom filter; the kinds are " + ALL);
  }

  /** Returns the name, such as {@code dynamic-count}. */
  public String name() {
    return codec.name();
  }

  /** Returns the kind that its files name. */
  public FilterKind kind() {
    return codec.kind();
  }

  /** Returns a few words on what it is for. */
  public String summary() {
    return codec.summary();
  }

  /** Returns whether its filters have an ability. */
  public boolean can(Ability ability) {
    return codec.abilities().contains(ability);
  }

  /** Returns the name. */
  @Override
  public String toString() {
    return name();
  }
}

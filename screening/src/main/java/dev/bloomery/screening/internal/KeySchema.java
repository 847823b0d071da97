package dev.bloomery.screening.internal;

import static java.util.stream.Collectors.joining;

import dev.bloomery.Keys;
import dev.bloomery.screening.BlocklistRule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The types of the values that make one key, which the id of a filter's {@link Keys} records. A
 * composite within a composite takes a value for each of its own fields.
 */
public final class KeySchema {
  private static final String COMPOSITE = "composite/1(";

  /**
   * A length in a composite key: that of one field, whose bytes follow it, or of an inner
   * composite.
   *
   * @param from the first field that it covers
   * @param to the field after the last
   * @param inner how many more lengths it covers
   */
  private record Prefix(int from, int to, int inner) {}

  private final String id;
  private final List<KeyType> types = new ArrayList<>();
  private final Prefix[] prefixes;
  private final @Nullable BlocklistRule blocklist;

  private KeySchema(String id) {
    this.id = id;
    blocklist = BlocklistRule.forKeysId(id).orElse(null);
    prefixes =
        addFields(blocklist == null ? id : blocklist.keyRule().keys().id()).toArray(new Prefix[0]);
  }

  /** Returns the schema of a stored filter. An unknown id is {@link KeyType#ENCODED}. */
  public static KeySchema ofId(String id) {
    return new KeySchema(id);
  }

  /**
   * Returns the schema of a new filter.
   *
   * @param blocklist whether an entry should cover what lies under it, where the type allows
   */
  public static KeySchema of(List<KeyType> types, boolean blocklist) {
    if (types.size() > 1) {
      return ofId(
          Keys.composite(types.stream().map(type -> Keys.encoded(type.keys().id())).toList()).id());
    }
    for (BlocklistRule rule : BlocklistRule.values()) {
      if (blocklist && rule.keyRule() == types.get(0).rule()) {
        return ofId(rule.keys().id());
      }
    }
    return ofId(types.get(0).keys().id());
  }

  /** Adds the types of an id's fields, and returns the lengths within its encoding, in order. */
  private List<Prefix> addFields(String part) {
    List<Prefix> within = new ArrayList<>();
    if (!part.startsWith(COMPOSITE) || !part.endsWith(")")) {
      types.add(KeyType.ofId(part));
      return within;
    }
    int depth = 0;
    for (int start = COMPOSITE.length(), i = start; i < part.length(); i++) {
      char next = part.charAt(i);
      if (i == part.length() - 1 || (next == ',' && depth == 0)) {
        int first = types.size();
        List<Prefix> inner = addFields(part.substring(start, i));
        within.add(new Prefix(first, types.size(), inner.size()));
        within.addAll(inner);
        start = i + 1;
      }
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
    }
    return within;
  }

  /** Returns the keys of its filter, which take encoded bytes. */
  public Keys<byte[]> keys() {
    return Keys.encoded(id);
  }

  /** Returns the type of each value of a key. */
  public List<KeyType> types() {
    return List.copyOf(types);
  }

  /** Returns whether the values must be {@link #join}ed, even if there is just one. */
  public boolean isComposite() {
    return prefixes.length > 0;
  }

  /** Returns the rule, if a value is several entries in a list and several probes in a lookup. */
  public @Nullable BlocklistRule blocklist() {
    return blocklist;
  }

  /** Appends the key that encoded fields make, as {@link Keys#composite} encodes it. */
  public void join(KeyList fields, KeyList into) {
    int position = into.reserve(fields.bytes(0, fields.size()) + prefixes.length * Integer.BYTES);
    for (Prefix prefix : prefixes) {
      into.setInt(position, fields.bytes(prefix.from, prefix.to) + prefix.inner * Integer.BYTES);
      position += Integer.BYTES;
      if (prefix.inner == 0) {
        position += into.copy(fields, prefix.from, position);
      }
    }
  }

  /** Returns the names of its types, separated by commas. */
  @Override
  public String toString() {
    return types.stream().map(KeyType::toString).collect(joining(","));
  }
}

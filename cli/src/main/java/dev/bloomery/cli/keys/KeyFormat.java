package dev.bloomery.cli.keys;

import dev.bloomery.Keys;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.internal.KeySchema;
import dev.bloomery.screening.internal.KeyType;
import dev.bloomery.screening.ngrams.NgramRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code --keys}, settled against what a filter records.
 *
 * @param schema how values are read
 * @param keys what to create or load a filter with
 */
public record KeyFormat(KeySchema schema, Keys<byte[]> keys) {
  private KeyFormat(KeySchema schema) {
    this(schema, schema.keys());
  }

  /**
   * Returns the format of a new filter.
   *
   * @param names one type for all fields, or one for each, separated by commas
   * @param width the number of fields
   * @param blocklist whether an entry should cover what lies under it, where the type allows
   */
  public static KeyFormat named(String names, int width, boolean blocklist) {
    List<KeyType> types = typesNamed(names, width);
    if (types.size() != width) {
      throw new IllegalArgumentException(
          "--keys " + names + " needs " + types.size() + " --column options, got " + width);
    }
    return new KeyFormat(KeySchema.of(types, blocklist));
  }

  /** Returns the format of a stored filter, or nothing if a program defined its keys. */
  public static Optional<KeyFormat> ofId(String id) {
    KeySchema schema = KeySchema.ofId(id);
    return schema.types().contains(KeyType.ENCODED)
        ? Optional.empty()
        : Optional.of(new KeyFormat(schema));
  }

  /**
   * Returns the format of a stored filter, after checking it against what the user asked for.
   *
   * @param names the value of {@code --keys}, if it was given
   */
  public static KeyFormat stored(String id, @Nullable String names) {
    KeyFormat format = ofId(id).orElse(null);
    if ("hex".equalsIgnoreCase(names) && (format == null || format.isNested())) {
      return new KeyFormat(KeySchema.of(List.of(KeyType.HEX), false), Keys.encoded(id));
    } else if (NgramRule.forKeysId(id).isPresent()) {
      throw new IllegalArgumentException(
          "the filter holds n-grams, which only check and dedupe --ngrams take");
    } else if (format == null) {
      throw new IllegalArgumentException(
          "the filter has "
              + id
              + " keys, which a program defined; give their encoded bytes with --keys hex");
    } else if (names != null && !typesNamed(names, format.width()).equals(format.schema.types())) {
      throw new IllegalArgumentException(
          "the filter has " + format + " keys, not " + names + " keys; leave out --keys");
    }
    return format;
  }

  private static List<KeyType> typesNamed(String names, int width) {
    List<KeyType> types = new ArrayList<>();
    for (String name : names.split(",", -1)) {
      try {
        types.add(KeyType.named(name));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "--keys must be one of " + KeyType.NAMES + ", got " + name, e);
      }
    }
    return types.size() == 1 ? Collections.nCopies(width, types.get(0)) : types;
  }

  /** Returns whether it is a composite that no value of {@code --keys} would have made. */
  private boolean isNested() {
    return schema.isComposite() && !KeySchema.of(schema.types(), false).keys().equals(keys);
  }

  /** Returns the number of fields in a key. */
  public int width() {
    return schema.types().size();
  }

  /** Returns whether a key is one field's bytes as they are. */
  public boolean isText() {
    return !schema.isComposite() && schema.types().get(0) == KeyType.TEXT;
  }

  /** Returns whether a key is one number, hash or UUID, and so cannot look like a comment. */
  public boolean isDigits() {
    KeyType type = schema.types().get(0);
    return !schema.isComposite()
        && (type.isInteger() || type == KeyType.HEX || type == KeyType.UUID);
  }

  /** Returns the most keys that one lookup asks the filter about. */
  public int probes() {
    BlocklistRule blocklist = schema.blocklist();
    return blocklist == null ? 1 : blocklist.maxProbes();
  }

  /** Returns the rate to size a filter for, so that {@code rate} holds for a whole lookup. */
  public double filterRate(double rate) {
    return rate / probes();
  }

  /** Returns the format as {@code --keys} spells it. */
  @Override
  public String toString() {
    return schema.toString();
  }
}

package dev.bloomery.spring.internal.config;

import dev.bloomery.Keys;
import dev.bloomery.screening.InvalidKeyException;
import dev.bloomery.screening.KeyRule;
import dev.bloomery.screening.internal.KeyType;
import java.math.BigDecimal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns arguments, results and cells into the keys that the property {@code keys} names.
 *
 * @param type the class of its keys
 * @param keyType reads a key from the text of a number, a string or a UUID
 */
public record KeyConverter<K>(Keys<K> keys, Class<K> type, KeyType keyType) {
  public static KeyConverter<?> named(String name, boolean guard) {
    KeyType named = KeyType.named(name);
    KeyRule rule = named.rule();
    return guard && rule != null ? ofText(lenient(rule)) : of(named, named.javaType());
  }

  static KeyConverter<String> ofText(Keys<String> keys) {
    return new KeyConverter<>(keys, String.class, KeyType.TEXT);
  }

  @SuppressWarnings("unchecked") // A type's keys take its Java type.
  private static <K> KeyConverter<K> of(KeyType keyType, Class<K> type) {
    return new KeyConverter<>((Keys<K>) keyType.keys(), type, keyType);
  }

  /** A table may hold values that a rule refuses. They share one key, so that none is hidden. */
  private static Keys<String> lenient(KeyRule rule) {
    return Keys.of(
        rule.keys().id(),
        value -> {
          try {
            return rule.keys().encode(value);
          } catch (InvalidKeyException invalid) {
            return new byte[0];
          }
        });
  }

  public boolean isExactText() {
    return keys.equals(Keys.STRING);
  }

  /** Returns whether a value that is declared to be of some class may turn out to be a key. */
  public boolean mayConvert(Class<?> declared) {
    return declared.isAssignableFrom(type) || isSpelled(declared);
  }

  private boolean isSpelled(Class<?> given) {
    if (Number.class.isAssignableFrom(given)) {
      return type == String.class || Number.class.isAssignableFrom(type);
    }
    return CharSequence.class.isAssignableFrom(given)
        || (given == UUID.class && type == String.class);
  }

  /**
   * Returns the key to look a value up by, or null if only the database can answer. That is so for
   * an int of 2^31 or more too, since a miss would be confirmed by asking for its negative twin.
   */
  public @Nullable K tryConvert(@Nullable Object value) {
    K key = read(value);
    boolean unsigned =
        key instanceof Integer bits && bits < 0 && !String.valueOf(value).strip().startsWith("-");
    return unsigned ? null : key;
  }

  private @Nullable K read(@Nullable Object value) {
    if (type.isInstance(value)) {
      return type.cast(value);
    }
    if (type == Long.class && value instanceof Integer number) {
      return type.cast(number.longValue());
    }
    try {
      return value != null && isSpelled(value.getClass())
          ? type.cast(keyType.parse(spell(value)))
          : null;
    } catch (IllegalArgumentException | ArithmeticException notOne) {
      return null;
    }
  }

  /** A driver may give a whole number as {@code 7.0} or {@code 7E+2}. */
  private String spell(Object value) {
    String text = value.toString();
    return value instanceof Number && keyType.isInteger()
        ? Long.toString(new BigDecimal(text).longValueExact())
        : text;
  }

  /** Returns the key to store for a value. */
  public K convert(Object value) {
    K key = read(value);
    if (key == null) {
      throw new IllegalArgumentException(
          "this " + value.getClass().getName() + " is not a key of type " + type.getSimpleName());
    }
    return key;
  }
}

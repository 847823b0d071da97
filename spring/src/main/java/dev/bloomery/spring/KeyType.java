package dev.bloomery.spring;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.Keys;
import dev.bloomery.internal.spelling.PlainKey;
import dev.bloomery.screening.InvalidKeyException;
import dev.bloomery.screening.KeyRule;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One value of the property {@code keys}.
 *
 * @param type the class of its keys
 * @param parser reads a key from the text of a number, a string or a UUID
 */
record KeyType<K>(Keys<K> keys, Class<K> type, Function<String, K> parser) {
  static KeyType<?> named(String name, boolean guard) {
    Map<String, KeyType<?>> all = new LinkedHashMap<>();
    for (PlainKey plain : PlainKey.values()) {
      all.put(plain.toString(), of(plain));
    }
    for (KeyRule rule : KeyRule.values()) {
      all.put(rule.name().toLowerCase(Locale.ROOT), ofText(guard ? lenient(rule) : rule.keys()));
    }
    KeyType<?> found = all.get(name.strip().toLowerCase(Locale.ROOT));
    if (found == null) {
      throw new IllegalArgumentException(
          "expected one of " + all.keySet() + ", got '" + name + "'");
    }
    return found;
  }

  static KeyType<String> ofText(Keys<String> keys) {
    return new KeyType<>(keys, String.class, text -> text);
  }

  private static KeyType<?> of(PlainKey plain) {
    return switch (plain) {
      case TEXT -> ofText(Keys.STRING);
      case LONG -> new KeyType<>(Keys.LONG, Long.class, n -> new BigDecimal(n).longValueExact());
      case INT ->
          new KeyType<>(
              Keys.of(plain.id(), KeyType::bytesOf),
              Integer.class,
              n -> new BigDecimal(n).intValueExact());
      case HEX -> new KeyType<>(Keys.encoded(plain.id()), byte[].class, HexFormat.of()::parseHex);
      case UUID -> new KeyType<>(Keys.UUID, UUID.class, UUID::fromString);
    };
  }

  private static byte[] bytesOf(Integer key) {
    return ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(key).array();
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

  boolean isExactText() {
    return keys.equals(Keys.STRING);
  }

  /** Returns whether a value that is declared to be of some class may turn out to be a key. */
  boolean mayConvert(Class<?> declared) {
    return declared.isAssignableFrom(type) || isSpelled(declared);
  }

  private boolean isSpelled(Class<?> given) {
    if (Number.class.isAssignableFrom(given)) {
      return type == String.class || Number.class.isAssignableFrom(type);
    }
    return CharSequence.class.isAssignableFrom(given)
        || (given == UUID.class && type == String.class);
  }

  /** Returns the key that a value stands for, or null if it stands for none. */
  @Nullable K tryConvert(@Nullable Object value) {
    if (type.isInstance(value)) {
      return type.cast(value);
    }
    try {
      return value != null && isSpelled(value.getClass()) ? parser.apply(value.toString()) : null;
    } catch (IllegalArgumentException | ArithmeticException notOne) {
      return null;
    }
  }

  K convert(Object value) {
    K key = tryConvert(value);
    if (key == null) {
      throw new IllegalArgumentException(
          "this " + value.getClass().getName() + " is not a key of type " + type.getSimpleName());
    }
    return key;
  }
}

package dev.bloomery.screening.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Keys;
import dev.bloomery.screening.KeyRule;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The type of a key, or of one field of a composite key. A value that is no key of the type is
 * refused with an {@link IllegalArgumentException} that shows it.
 */
@SuppressWarnings("ImmutableEnumChecker") // Keys are immutable.
public enum KeyType {
  /** Any bytes, as they are. */
  TEXT(Keys.STRING, String.class),
  LONG(Keys.LONG, Long.class),
  /** Signed or unsigned, since a Parquet column of either holds the same 32 bits. */
  INT(Keys.INT, Integer.class),
  /** Bytes. Its id is not that of text, since a filter must remember that text needs decoding. */
  HEX(Keys.encoded("hex/1"), byte[].class),
  UUID(Keys.UUID, java.util.UUID.class),
  WORD(KeyRule.WORD),
  URL(KeyRule.URL),
  EMAIL(KeyRule.EMAIL),
  DOMAIN(KeyRule.DOMAIN),
  IP(KeyRule.IP),
  /** Keys that a program defined, under an id of its own. Only their encoded bytes can be given. */
  ENCODED(Keys.BYTES, byte[].class);

  /** The types that users can ask for. */
  public static final String NAMES = "text, long, int, hex, uuid, word, url, email, domain, ip";

  private final Keys<?> keys;
  private final Class<?> javaType;
  private final @Nullable KeyRule rule;

  <K> KeyType(Keys<K> keys, Class<K> javaType) {
    this.keys = keys;
    this.javaType = javaType;
    this.rule = null;
  }

  KeyType(KeyRule rule) {
    this.keys = rule.keys();
    this.javaType = String.class;
    this.rule = rule;
  }

  /** Returns the type with one of the {@link #NAMES}, in any letter case. */
  public static KeyType named(String name) {
    for (KeyType type : values()) {
      if (type != ENCODED && type.name().equalsIgnoreCase(name.strip())) {
        return type;
      }
    }
    throw new IllegalArgumentException("expected one of " + NAMES + ", got '" + name + "'");
  }

  static KeyType ofId(String id) {
    for (KeyType type : values()) {
      if (type.keys.id().equals(id)) {
        return type;
      }
    }
    return ENCODED;
  }

  /** Returns the keys that take values of its {@link #javaType}. */
  public Keys<?> keys() {
    return keys;
  }

  /** Returns the class that a program holds such keys in. */
  public Class<?> javaType() {
    return javaType;
  }

  /** Returns the rule that normalizes its values, if it has one. */
  public @Nullable KeyRule rule() {
    return rule;
  }

  /** Returns whether its keys are whole numbers. */
  public boolean isInteger() {
    return this == LONG || this == INT;
  }

  /** Appends the key that a slice of UTF-8 spells. After a refusal, drop what was appended. */
  public void parse(byte[] text, int from, int to, KeyList into) {
    if (rule == null && this != TEXT && this != ENCODED) {
      parseDigits(text, from, to, into);
    } else if (rule == null || rule.isPlainKey(text, from, to - from)) {
      into.append(text, from, to);
    } else {
      into.append(rule.keys().encode(new String(text, from, to - from, UTF_8)));
    }
  }

  /** Returns the {@link #javaType} value that a text spells. A rule applies when it is hashed. */
  public Object parse(String text) {
    if (javaType == String.class) {
      return text;
    }
    byte[] utf8 = text.getBytes(UTF_8);
    KeyList parsed = new KeyList();
    parse(utf8, 0, utf8.length, parsed);
    ByteBuffer key = ByteBuffer.wrap(parsed.get(0));
    return switch (this) {
      case LONG -> Long.valueOf(key.order(LITTLE_ENDIAN).getLong());
      case INT -> Integer.valueOf(key.order(LITTLE_ENDIAN).getInt());
      case UUID -> new java.util.UUID(key.getLong(), key.getLong());
      default -> key.array();
    };
  }

  /** Appends a number, for a type that {@link #isInteger}. */
  public void appendInteger(long value, KeyList into) {
    if (this == LONG) {
      into.appendLong(value);
    } else if (Digits.fitsInt(value)) {
      into.appendInt((int) value);
    } else {
      throw refuse(Long.toString(value));
    }
  }

  /** Appends a key that is given as its bytes. Those of a rule are text, and are normalized. */
  public void appendEncoded(byte[] key, KeyList into) {
    int size = this == LONG ? Long.BYTES : this == INT ? Integer.BYTES : this == UUID ? 16 : -1;
    if (size >= 0 && key.length != size) {
      throw new Refusal("an encoded " + this + " key has " + size + " bytes, got " + key.length);
    }
    (rule == null ? ENCODED : this).parse(key, 0, key.length, into);
  }

  private void parseDigits(byte[] text, int from, int to, KeyList into) {
    while (from < to && isSpace(text[from])) {
      from++;
    }
    while (from < to && isSpace(text[to - 1])) {
      to--;
    }
    if (from == to || !decode(text, from, to, into)) {
      throw refuse(new String(text, from, to - from, UTF_8));
    }
  }

  private boolean decode(byte[] text, int from, int to, KeyList into) {
    if (isInteger()) {
      return Digits.decimal(text, from, to, this == INT, into);
    }
    return this == HEX ? Digits.hex(text, from, to, into) : Digits.uuid(text, from, to, into);
  }

  private Refusal refuse(String value) {
    String expected =
        switch (this) {
          case LONG -> "a whole number of 64 bits";
          case INT -> "a whole number of 32 bits";
          case UUID -> "a UUID of 32 hexadecimal digits";
          default -> "an even number of hexadecimal digits";
        };
    return new Refusal(Quote.of(value) + " is not " + expected);
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t';
  }

  /** Returns what users call it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** It has no stack trace, since input may hold millions of bad values. */
  private static final class Refusal extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }
}

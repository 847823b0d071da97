package dev.bloomery.internal.spelling;

import dev.bloomery.Keys;
import java.util.Locale;

/** The types of key that users can name, apart from those of the screening module. */
public enum PlainKey {
  TEXT(Keys.BYTES.id()),
  LONG(Keys.LONG.id()),
  /** Four bytes, least significant first. */
  INT("int/1"),
  /** Bytes. Its id is not that of text, since a filter must remember that lines need decoding. */
  HEX("hex/1"),
  UUID(Keys.UUID.id());

  private final String id;

  PlainKey(String id) {
    this.id = id;
  }

  /** Returns what a filter records. */
  public String id() {
    return id;
  }

  /** Returns what users call it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

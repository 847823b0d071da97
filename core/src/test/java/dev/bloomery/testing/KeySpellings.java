package dev.bloomery.testing;

import dev.bloomery.Keys;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** Values that the command, Spring and Spark must all hash alike, or all refuse. */
public final class KeySpellings {
  /**
   * One value.
   *
   * @param type the name of its type
   * @param hash its hash under the seed 0, or null if it is refused
   */
  public record Spelling(String type, String id, String text, Long hash) {}

  /** A composite key, as one value for each of its innermost fields. */
  public record Composite(String id, List<Object> values, long hash) {}

  private static final String ID = "123e4567-e89b-12d3-a456-426614174000";
  private static final String DIGITS = ID.replace("-", "");

  private KeySpellings() {}

  public static List<Spelling> all() {
    return List.of(
        new Spelling("text", "bytes/1", " Zoë ", Keys.STRING.hash(" Zoë ")),
        key("long", "42", "2a00000000000000"),
        key("long", " +042\t", "2a00000000000000"),
        key("long", "-9223372036854775808", "0000000000000080"),
        refused("long", "9223372036854775808"),
        key("long", "42.00", "2a00000000000000"),
        key("long", "4.2e1", "2a00000000000000"),
        key("long", "9007199254740993.0", "0100000000002000"),
        refused("long", "1.5"),
        refused("long", "1."),
        refused("long", "1.23457E+11"),
        key("int", "-2.0", "feffffff"),
        refused("long", "0x2a"),
        refused("long", "١"),
        key("int", "-2", "feffffff"),
        key("int", "4294967294", "feffffff"),
        refused("int", "4294967296"),
        refused("int", "-2147483649"),
        key("hex", "0aff", "0aff"),
        key("hex", " 0X0AFF ", "0aff"),
        key("hex", DIGITS + ":17", DIGITS),
        key("hex", DIGITS + "  docs/read me.txt", DIGITS),
        key("hex", DIGITS + " *setup.exe", DIGITS),
        key("hex", "\\" + DIGITS + "  a\\nb", DIGITS),
        key("hex", "MD5 (a (1).txt) = " + DIGITS, DIGITS),
        key("hex", DIGITS + " # dropper", DIGITS),
        refused("hex", DIGITS + " " + DIGITS),
        refused("hex", "aff"),
        refused("hex", "0x"),
        refused("hex", ""),
        new Spelling("uuid", "uuid/1", ID, Keys.UUID.hash(UUID.fromString(ID))),
        key("uuid", DIGITS, DIGITS),
        key("uuid", "{" + ID + "}", DIGITS),
        refused("uuid", "1-2-3-4-5"),
        refused("uuid", DIGITS + "00"),
        canonical("word", " Straße", "strasse"),
        canonical("url", "HTTP://Example.com:80/a/../b#top", "http://example.com/b"),
        canonical("email", "Ann <ANN@Example.com>", "ann@example.com"),
        canonical("domain", "example.com", "example.com"),
        canonical("domain", "Bücher.Example.", "xn--bcher-kva.example"),
        canonical("ip", "::ffff:192.0.2.1", "192.0.2.1"),
        refused("domain", "no host"),
        refused("ip", "192.0.2.256"));
  }

  public static List<Composite> composites() {
    Keys<Object> text = Keys.STRING.from(any -> "ann");
    Keys<Object> number = Keys.LONG.from(any -> 7L);
    Keys<Object> uuid = Keys.UUID.from(any -> UUID.fromString(ID));
    Keys<Object> pair = Keys.composite(List.of(text, number));
    Keys<Object> alone = Keys.composite(List.of(text));
    return List.of(
        composite(List.of(text), "ann"),
        composite(List.of(text, number), "ann", 7L),
        composite(List.of(pair, uuid), "ann", 7L, DIGITS),
        composite(List.of(uuid, Keys.composite(List.of(alone, pair))), ID, "ann", "ann", 7L));
  }

  private static Composite composite(List<Keys<Object>> fields, Object... values) {
    Keys<Object> keys = Keys.composite(fields);
    return new Composite(keys.id(), List.of(values), keys.hash(""));
  }

  private static Spelling key(String type, String text, String encoding) {
    long hash = Keys.encoded(type + "/1").hash(HexFormat.of().parseHex(encoding));
    return new Spelling(type, type + "/1", text, hash);
  }

  private static Spelling canonical(String type, String text, String canonical) {
    return new Spelling(type, type + "/1", text, Keys.STRING.hash(canonical));
  }

  private static Spelling refused(String type, String text) {
    return new Spelling(type, type + "/1", text, null);
  }
}

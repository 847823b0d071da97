package dev.bloomery.cli.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.screening.internal.Quote;
import java.util.Arrays;

/**
 * The value of {@code --field}. A reader's progress is a position in its text, so {@code a.b} finds
 * a member named {@code a.b}, as logs have them, as well as {@code b} within {@code a}.
 */
public final class FieldPath {
  /** The position of a value that does not lead to the field. Reading starts at 0. */
  static final int OFF = -1;

  private final String given;

  /** The names, each with a dot after it. */
  private final byte[] names;

  /** Takes jq's spelling too: {@code .a[].b} is {@code a.b}, and {@code .} is the whole record. */
  public FieldPath(String given) {
    String plain = given.replace("[]", "").replaceFirst("^\\.+", "");
    this.given = given;
    this.names = (plain.isEmpty() ? "" : plain + ".").getBytes(UTF_8);
  }

  /** Returns the position within the member of this name, of an object at a position. */
  int enter(int position, byte[] name, int from, int to) {
    int dot = position + to - from;
    boolean fits = position != OFF && dot < names.length && names[dot] == '.';
    return fits && Arrays.equals(names, position, dot, name, from, to) ? dot + 1 : OFF;
  }

  boolean isReached(int position) {
    return position == names.length;
  }

  String describeMiss() {
    return "no text or number at " + Quote.of(given);
  }
}

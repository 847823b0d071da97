package dev.bloomery.cli.input.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.screening.internal.Quote;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of {@code --field}. A reader's progress is a position in its text, so {@code a.b} finds
 * a member named {@code a.b}, as logs have them, as well as {@code b} within {@code a}. The same
 * goes for {@code a[0]}.
 */
public final class FieldPath {
  /** The position of a value that does not lead to the field. Reading starts at 0. */
  static final int OFF = -1;

  /** The index that stands for all elements of an array. */
  static final int EACH = Integer.MIN_VALUE;

  private static final Pattern SUBSCRIPT = Pattern.compile("\\[(-?\\d{1,9})?]\\.?");

  private final String given;

  /** The names and subscripts, with a dot between a name and what is before it, and at the end. */
  private final byte[] steps;

  /** For each position, which elements of an array lead on, and the position within those. */
  private final int[] indexes;

  private final int[] withinElements;

  /** Takes jq's spelling too: {@code .a[].b} is {@code a.b}, and {@code .} is the whole record. */
  public FieldPath(String given) {
    String plain =
        given
            .replaceAll("\\.?\\[\"([^\"]*)\"]|\\.\"([^\"]*)\"", ".$1$2")
            // Arrays are entered anyway, unless a subscript for the inner one follows.
            .replaceAll("\\[](?!(\\.?\\[])*\\.?\\[-?\\d)", "")
            .replaceFirst("^\\.+", "");
    this.given = given;
    this.steps = (plain.isEmpty() ? "" : plain + ".").getBytes(UTF_8);
    this.indexes = new int[steps.length + 1];
    this.withinElements = new int[steps.length + 1];
    Arrays.fill(indexes, EACH);
    Arrays.setAll(withinElements, position -> position);
    Matcher subscript = SUBSCRIPT.matcher(new String(steps, ISO_8859_1));
    while (subscript.find()) {
      String index = subscript.group(1);
      indexes[subscript.start()] = index == null ? EACH : Integer.parseInt(index);
      withinElements[subscript.start()] = subscript.end();
    }
  }

  /** Returns the position within the member of this name, of an object at a position. */
  int enter(int position, byte[] name, int from, int to) {
    int after = position + to - from;
    if (position == OFF || after >= steps.length) {
      return OFF;
    }
    boolean dot = steps[after] == '.';
    boolean fits = dot || withinElements[after] != after;
    return fits && Arrays.equals(steps, position, after, name, from, to)
        ? after + (dot ? 1 : 0)
        : OFF;
  }

  /** Returns the wanted element of an array: its index, negative from the end, or {@link #EACH}. */
  int index(int position) {
    return position == OFF ? EACH : indexes[position];
  }

  /** Returns the position within a wanted element of an array at a position. */
  int enterElement(int position) {
    return position == OFF ? OFF : withinElements[position];
  }

  boolean isReached(int position) {
    return position == steps.length;
  }

  String describeMiss() {
    return "no text or number at " + Quote.of(given);
  }
}

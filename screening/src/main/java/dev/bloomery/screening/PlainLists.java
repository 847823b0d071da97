package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.screening.internal.canonical.Text;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Published lists whose lines look like plain keys, but hold more than a key. */
public final class PlainLists {
  /** MD5 and NTLM, the shortest hashes that such lists hold. */
  private static final int MIN_HASH_DIGITS = 32;

  /** The number of stems, after any byte-order mark. Hunspell ignores what follows it. */
  private static final Pattern STEM_COUNT = Pattern.compile("\uFEFF?\\s*+(\\d{1,9}+)(?:\\s.*)?");

  /** A stem, the flags of its affixes, and perhaps a description. */
  private static final Pattern FLAGGED_STEM = Pattern.compile("[^/\\t]++/[^/\\s]++(?:\\s.*)?");

  /** A list of passwords may start with a number too, but far fewer of them hold a slash. */
  private static final int MOST_LINES_PER_FLAGGED_STEM = 10;

  private PlainLists() {}

  /**
   * Returns the length of the hash in a line of the form {@code HASH:count}, in which leaked
   * passwords are published, or {@code length} for any other line.
   */
  public static int hashLength(byte[] line, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, line.length);
    int end = offset + length;
    while (end > offset && Text.isSpace((char) line[end - 1])) {
      end--;
    }
    int count = end;
    while (count > offset && Text.isDigit((char) line[count - 1])) {
      count--;
    }
    int colon = count - 1;
    if (count == end || colon - offset < MIN_HASH_DIGITS || line[colon] != ':') {
      return length;
    }
    int start = colon;
    while (start > offset && HexFormat.isHexDigit(line[start - 1])) {
      start--;
    }
    boolean alone = start == offset || Text.isSpace((char) line[start - 1]);
    return alone && colon - start >= MIN_HASH_DIGITS ? colon - offset : length;
  }

  /** Returns whether a line of a list of hashes or numbers starts with #, ; or //. */
  public static boolean isComment(byte[] line, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, line.length);
    int end = offset + length;
    int at = offset;
    while (at < end && Text.isSpace((char) line[at])) {
      at++;
    }
    return at < end
        && (line[at] == '#'
            || line[at] == ';'
            || (line[at] == '/' && at + 1 < end && line[at + 1] == '/'));
  }

  /**
   * Looks at the start of a word list, of which some kilobytes are enough.
   *
   * @throws InvalidKeyException if it is a Hunspell dictionary, whose lines are not words
   */
  public static void refuseHunspell(byte[] head, int offset, int length) {
    List<String> lines = new String(head, offset, length, UTF_8).lines().toList();
    Matcher count = STEM_COUNT.matcher(lines.size() < 2 ? "" : lines.get(0));
    // The count may be rough, but a number far below that of the lines is just a key.
    if (!count.matches() || 2L * Integer.parseInt(count.group(1)) < lines.size() - 1) {
      return;
    }
    List<String> flagged = lines.stream().skip(1).filter(FLAGGED_STEM.asMatchPredicate()).toList();
    if (flagged.size() * MOST_LINES_PER_FLAGGED_STEM >= lines.size() - 1) {
      throw new InvalidKeyException(
          flagged.get(0),
          "is a stem with affix flags: this is a Hunspell .dic file, not a list of words; expand it"
              + " first, as with 'unmunch NAME.dic NAME.aff'");
    }
  }
}

package dev.bloomery.cli.input.json;

import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.screening.ngrams.NgramRule;
import java.util.Arrays;

/**
 * What an unpaired surrogate becomes in a key. JSON has one where an emoji was cut in two, and
 * UTF-8 has no bytes for it.
 */
enum Surrogates {
  /** A question mark, as in the library's keys, which must find what the command has stored. */
  REPLACED,

  /** The three bytes that its number would have in UTF-8, so that distinct strings stay so. */
  KEPT,

  /** One key in each form, since the filter may be a list's or the state of {@code dedupe}. */
  BOTH;

  static Surrogates of(Pipeline pipeline) {
    return switch (pipeline.use()) {
      case LIST, COUNT -> REPLACED;
      case DEDUPE -> KEPT;
      case CHECK -> ofLookups(pipeline.format());
    };
  }

  private static Surrogates ofLookups(KeyFormat format) {
    // A second key would count a document's n-grams twice.
    if (NgramRule.forKeysId(format.keys().id()).isPresent()) {
      return KEPT;
    }
    return format.isText() ? BOTH : REPLACED;
  }

  static boolean hasUnpaired(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        return true;
      }
    }
    return false;
  }

  /** Returns a string's key with its surrogates {@link #KEPT}. */
  static byte[] encode(String text) {
    byte[] bytes = new byte[3 * text.length()];
    int length = 0;
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      length = encode(text.codePointAt(i), bytes, length);
    }
    return Arrays.copyOf(bytes, length);
  }

  /** Writes any code point in the manner of UTF-8, and returns the position after it. */
  static int encode(int point, byte[] bytes, int at) {
    int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    int lead = trailing == 0 ? 0 : 0xFF80 >> trailing;
    bytes[at] = (byte) (lead | point >> (6 * trailing));
    for (int i = 1; i <= trailing; i++) {
      bytes[at + i] = (byte) (0x80 | (point >> (6 * (trailing - i)) & 0x3F));
    }
    return at + 1 + trailing;
  }
}

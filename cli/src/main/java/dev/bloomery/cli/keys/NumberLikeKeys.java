package dev.bloomery.cli.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/** Tells text keys that another system may well have stored as numbers or as raw bytes. */
public final class NumberLikeKeys {
  private static final Pattern NUMBER_OR_HASH =
      Pattern.compile("\\s*([+-]?\\d+|(0[xX])?\\p{XDigit}{16,}(:\\d+)?)\\s*");

  private NumberLikeKeys() {}

  /** Returns whether all keys are whole numbers or hashes, but for a first that may be a title. */
  public static boolean areAll(KeyList keys) {
    return keys.stream()
        .skip(keys.size() > 1 ? 1 : 0)
        .allMatch(key -> NUMBER_OR_HASH.matcher(new String(key, ISO_8859_1)).matches());
  }
}

package dev.bloomery.screening.ngrams;

import dev.bloomery.Keys;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a text becomes n-grams. A filter records it in the id of its {@link #keys()}.
 *
 * <p>A token is a run of letters, marks and digits, one character of a script that is written
 * without spaces, or one other visible character. That is the same on every JDK.
 *
 * @param n the number of tokens in an n-gram, from 1 to {@value #MAX_N}
 * @param folds whether case is ignored, and punctuation and symbols count as spaces
 * @param crossesLines whether a whole text is one paragraph, and not each of its lines
 */
public record NgramRule(int n, boolean folds, boolean crossesLines) {
  /** The most tokens in an n-gram. */
  public static final int MAX_N = 100;

  /** A paragraph with fewer than n tokens is a single key, if it has at least so many. */
  public static final int FEWEST_TOKENS = 5;

  private static final Pattern ID =
      Pattern.compile("ngrams/1\\(([1-9][0-9]?|100),(exact|folded),(paragraphs|documents)\\)");

  /** Refuses an n that is out of range. */
  public NgramRule {
    if (n < 1 || n > MAX_N) {
      throw new IllegalArgumentException("an n-gram must have 1 to " + MAX_N + " tokens, got " + n);
    }
  }

  /** Returns the rule for deduplicating lines and documents: exact tokens, within a line. */
  public static NgramRule ofParagraphs(int n) {
    return new NgramRule(n, false, false);
  }

  /** Returns the rule for deduplicating only whole documents: exact tokens, across lines. */
  public static NgramRule ofDocuments(int n) {
    return new NgramRule(n, false, true);
  }

  /** Returns the rule for finding test items, whatever their case, punctuation and line breaks. */
  public static NgramRule ofTestItems(int n) {
    return new NgramRule(n, true, true);
  }

  /** Returns the rule whose {@link #keys()} have this id. */
  public static Optional<NgramRule> forKeysId(String id) {
    Matcher parts = ID.matcher(id);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new NgramRule(
            Integer.parseInt(parts.group(1)),
            parts.group(2).equals("folded"),
            parts.group(3).equals("documents")));
  }

  /** Returns the keys to make or load a filter with. An {@link NgramBatch} fills and asks it. */
  public Keys<byte[]> keys() {
    return Keys.encoded(
        "ngrams/1("
            + n
            + (folds ? ",folded" : ",exact")
            + (crossesLines ? ",documents)" : ",paragraphs)"));
  }
}

package dev.bloomery.spring;

import com.ibm.icu.text.Collator;
import com.ibm.icu.util.ULocale;
import dev.bloomery.Keys;

/**
 * Text keys for columns that ignore case or accents. Taking too many values for one key only costs
 * a query, and too few would hide a row, so this is the coarsest level of Unicode's collation.
 */
final class FoldedText {
  private static final Collator LETTERS = primaryCollator();

  /** Sort keys change with the collator's version, so filters of two versions must not mix. */
  static final Keys<String> KEYS = Keys.of("folded/" + LETTERS.getVersion(), FoldedText::encode);

  private FoldedText() {}

  private static Collator primaryCollator() {
    Collator collator = Collator.getInstance(ULocale.ROOT);
    collator.setStrength(Collator.PRIMARY);
    return collator.freeze();
  }

  private static byte[] encode(String text) {
    // The dotless i is a letter of its own to the collator, and equals i in upper case.
    return LETTERS.getCollationKey(text.strip().replace('ı', 'i')).toByteArray();
  }
}

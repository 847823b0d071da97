package dev.bloomery.spring.internal.config;

import com.ibm.icu.text.CollationElementIterator;
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.util.ULocale;
import dev.bloomery.Keys;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Text keys for columns that ignore case or accents. Taking too many values for one key only costs
 * a query, and too few would hide a row, so a key is the coarsest level of Unicode's collation: the
 * primary weights of its letters.
 */
final class FoldedText {
  private static final RuleBasedCollator ROOT =
      (RuleBasedCollator) Collator.getInstance(ULocale.ROOT).freeze();

  /**
   * The collator is slow, and an ASCII character has one weight or none, whatever ASCII is near.
   */
  private static final char[] ASCII = new char[128];

  static {
    for (char letter = 0; letter < ASCII.length; letter++) {
      byte[] weight = weights(Character.toString(letter));
      ASCII[letter] = weight.length == 0 ? 0 : ByteBuffer.wrap(weight).getChar();
    }
  }

  /** Weights change with the collator's version, so filters of two versions must not mix. */
  static final Keys<String> KEYS = Keys.of("folded/" + ROOT.getVersion(), FoldedText::encode);

  private FoldedText() {}

  private static byte[] encode(String text) {
    // The dotless i is a letter of its own to the collator, and equals i in upper case.
    String plain = text.strip().replace('ı', 'i');
    ByteBuffer key = ByteBuffer.allocate(Character.BYTES * plain.length());
    for (int i = 0; i < plain.length(); i++) {
      char letter = plain.charAt(i);
      if (letter >= ASCII.length) {
        return weights(plain);
      } else if (ASCII[letter] != 0) {
        key.putChar(ASCII[letter]);
      }
    }
    return Arrays.copyOf(key.array(), key.position());
  }

  private static byte[] weights(String text) {
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    CollationElementIterator elements = ROOT.getCollationElementIterator(text);
    for (int element; (element = elements.next()) != CollationElementIterator.NULLORDER; ) {
      int weight = CollationElementIterator.primaryOrder(element);
      if (weight != 0) {
        key.write(weight >>> Byte.SIZE);
        key.write(weight);
      }
    }
    return key.toByteArray();
  }
}

package dev.bloomery.spring;

import com.ibm.icu.text.CollationElementIterator;
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.util.ULocale;
import dev.bloomery.Keys;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/**
 * Text keys for columns that ignore case or accents. Taking too many values for one key only costs
 * a query, and too few would hide a row, so a key is the coarsest level of Unicode's collation: the
 * primary weights of its letters.
 */
final class FoldedText {
  private static final RuleBasedCollator ROOT =
      (RuleBasedCollator) Collator.getInstance(ULocale.ROOT).freeze();

  /** No ASCII character's weights depend on its ASCII neighbours, and the collator is slow. */
  private static final String[] ASCII =
      IntStream.range(0, 128)
          .mapToObj(Character::toString)
          .map(FoldedText::weights)
          .toArray(String[]::new);

  /** Weights change with the collator's version, so filters of two versions must not mix. */
  static final Keys<String> KEYS = Keys.of("folded/" + ROOT.getVersion(), FoldedText::encode);

  private FoldedText() {}

  private static byte[] encode(String text) {
    // The dotless i is a letter of its own to the collator, and equals i in upper case.
    String weights = quickWeights(text.strip().replace('ı', 'i'));
    ByteBuffer key = ByteBuffer.allocate(Character.BYTES * weights.length());
    key.asCharBuffer().put(weights);
    return key.array();
  }

  private static String quickWeights(String text) {
    StringBuilder weights = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= ASCII.length) {
        return weights(text);
      }
      weights.append(ASCII[text.charAt(i)]);
    }
    return weights.toString();
  }

  private static String weights(String text) {
    StringBuilder weights = new StringBuilder();
    CollationElementIterator elements = ROOT.getCollationElementIterator(text);
    for (int element; (element = elements.next()) != CollationElementIterator.NULLORDER; ) {
      int weight = CollationElementIterator.primaryOrder(element);
      if (weight != 0) {
        weights.append((char) weight);
      }
    }
    return weights.toString();
  }
}

package dev.bloomery.screening.ngrams;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UCharacterCategory;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.lang.UScript;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * What each character is to a token. The JDK's tables follow the Unicode version of its release, so
 * ICU's are used, and only beyond ASCII. Stored filters depend on every answer.
 */
final class Characters {
  /** The kind of a character that is no part of a token. */
  static final int SPACE = 0;

  /** The kind of a character that is a token by itself. */
  static final int SINGLE = 2;

  /**
   * The kind of a character that joins its like. The lowest bit means that, and the next visible.
   */
  static final int JOINING = 3;

  static final int KIND_BITS = 2;

  static final Characters EXACT = new Characters(false);
  static final Characters FOLDED = new Characters(true);

  private static final int PAGE = 128;

  private final boolean folds;

  /** Filled as they are needed, since a text uses few of them. */
  private final AtomicReferenceArray<int[]> pages =
      new AtomicReferenceArray<>((Character.MAX_CODE_POINT + 1) / PAGE);

  private Characters(boolean folds) {
    this.folds = folds;
  }

  /** Returns the character that a code point counts as, above {@link #KIND_BITS} of its kind. */
  int describe(int point) {
    int[] page = pages.get(point / PAGE);
    return (page == null ? fill(point / PAGE) : page)[point % PAGE];
  }

  private int[] fill(int index) {
    int[] page = new int[PAGE];
    for (int i = 0; i < PAGE; i++) {
      int point = index * PAGE + i;
      page[i] =
          index == 0
              ? (folds ? Character.toLowerCase(point) : point) << KIND_BITS | kindOfAscii(point)
              : (folds ? UCharacter.foldCase(point, true) : point) << KIND_BITS | kindOf(point);
    }
    pages.set(index, page);
    return page;
  }

  private int kindOfAscii(int point) {
    if (Character.isLetterOrDigit(point)) {
      return JOINING;
    }
    return folds || point <= ' ' || point == 0x7F ? SPACE : SINGLE;
  }

  private int kindOf(int point) {
    return switch (UCharacter.getType(point)) {
      case UCharacterCategory.UPPERCASE_LETTER,
          UCharacterCategory.LOWERCASE_LETTER,
          UCharacterCategory.TITLECASE_LETTER,
          UCharacterCategory.MODIFIER_LETTER,
          UCharacterCategory.OTHER_LETTER,
          UCharacterCategory.NON_SPACING_MARK,
          UCharacterCategory.ENCLOSING_MARK,
          UCharacterCategory.COMBINING_SPACING_MARK,
          UCharacterCategory.DECIMAL_DIGIT_NUMBER,
          UCharacterCategory.LETTER_NUMBER,
          UCharacterCategory.OTHER_NUMBER ->
          isWrittenWithoutSpaces(point) ? SINGLE : JOINING;
      case UCharacterCategory.SPACE_SEPARATOR,
          UCharacterCategory.LINE_SEPARATOR,
          UCharacterCategory.PARAGRAPH_SEPARATOR,
          UCharacterCategory.CONTROL,
          UCharacterCategory.FORMAT ->
          SPACE;
      default -> folds ? SPACE : SINGLE;
    };
  }

  /** Thai, Lao, Khmer, Burmese and their like are those whose line breaks need a dictionary. */
  private static boolean isWrittenWithoutSpaces(int point) {
    return switch (UScript.getScript(point)) {
      case UScript.HAN, UScript.HIRAGANA, UScript.KATAKANA, UScript.BOPOMOFO, UScript.YI -> true;
      default ->
          UCharacter.getIntPropertyValue(point, UProperty.LINE_BREAK)
              == UCharacter.LineBreak.COMPLEX_CONTEXT;
    };
  }
}

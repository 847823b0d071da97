package dev.bloomery.spring.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;

class FoldedTextTest {
  @Test
  void foldWhatCollationsFold() {
    assertThat(Stream.of("Straße İı", "STRASSE II ", "ｓtrássé ii").map(FoldedText.KEYS::hash))
        .containsOnly(FoldedText.KEYS.hash("strasse ii"))
        .doesNotContain(FoldedText.KEYS.hash("strasse ij"));
  }

  /** The collator ignores a soft hyphen, but text with one is no longer ASCII. */
  @Property(seed = "1", tries = 500)
  void asciiHasTheKeyThatTheCollatorGivesIt(@ForAll @CharRange(to = 127) String text) {
    assertThat(FoldedText.KEYS.hash("a" + text + "z"))
        .isEqualTo(FoldedText.KEYS.hash("a" + text + "\u00ADz"));
  }
}

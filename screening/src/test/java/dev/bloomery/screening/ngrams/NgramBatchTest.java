package dev.bloomery.screening.ngrams;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.screening.ngrams.Overlap.Drop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NgramBatchTest {
  /** The rule, for characters that are old enough for every JDK to know them. */
  private static final String WORD =
      "[\\p{IsHan}\\p{IsHiragana}\\p{IsThai}]|[\\p{L}\\p{M}\\p{N}&&[^\\p{IsHan}\\p{IsHiragana}\\p{IsThai}]]+";

  private static final String[] PIECES = {
    "a", "A", "b", "7", "é", "É", "\u0301", "Ж", "ж", "語", "の", "ก", "𠀀", "😀", ".", "’", " ", " ",
    " ", "\u00A0", "\u200B", "\t", "\r"
  };

  private static long[] hashes(NgramRule rule, byte[] text) {
    NgramBatch batch = new NgramBatch(rule.keys());
    batch.add(text, 0, text.length);
    return IntStream.range(0, batch.size()).mapToLong(batch::hash).toArray();
  }

  private static long[] hashes(NgramRule rule, String text) {
    return hashes(rule, text.getBytes(UTF_8));
  }

  private static String words(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "w" + i).collect(Collectors.joining(" "));
  }

  private static List<List<String>> exactNgrams(NgramRule rule, String paragraph) {
    Pattern token = Pattern.compile(rule.folds() ? WORD : WORD + "|[^\\p{Z}\\p{Cc}\\p{Cf}]");
    List<String> tokens =
        token
            .matcher(rule.folds() ? paragraph.toLowerCase(Locale.ROOT) : paragraph)
            .results()
            .map(MatchResult::group)
            .toList();
    List<List<String>> ngrams = new ArrayList<>();
    for (int i = 0; i + rule.n() <= tokens.size(); i++) {
      ngrams.add(tokens.subList(i, i + rule.n()));
    }
    return ngrams.isEmpty() && tokens.size() >= 5 ? List.of(tokens) : ngrams;
  }

  @ParameterizedTest
  @CsvSource({"1,false,false", "3,false,false", "7,false,false", "7,true,true", "4,false,true"})
  void countsWhatASetOfTokenListsCounts(int n, boolean folds, boolean crossesLines) {
    NgramRule rule = new NgramRule(n, folds, crossesLines);
    BloomFilter<byte[]> filter = BloomFilter.create(rule.keys().withSeed(n), 300_000, 1e-12);
    NgramBatch batch = new NgramBatch(filter.keys());
    Set<List<String>> held = new HashSet<>();
    Random random = new Random(n);
    List<String> lines = new ArrayList<>();
    long repeats = 0;
    for (int round = 0; round < 60; round++) {
      List<String> paragraphs = new ArrayList<>();
      batch.clear();
      for (int documents = random.nextInt(8); documents > 0; documents--) {
        StringBuilder text = new StringBuilder();
        for (int count = 1 + random.nextInt(4); count > 0; count--) {
          StringBuilder line = new StringBuilder();
          if (!lines.isEmpty() && random.nextBoolean()) {
            line.append(lines.get(random.nextInt(lines.size())));
          }
          // A few lines are longer than the tokenizer's stride.
          for (int i = random.nextInt(random.nextInt(50) == 0 ? 9000 : 20); i > 0; i--) {
            line.append(PIECES[random.nextInt(PIECES.length)]);
          }
          lines.add(line.toString());
          text.append(line).append('\n');
        }
        batch.add(text.toString());
        paragraphs.addAll(
            crossesLines ? List.of(text.toString()) : List.of(text.toString().split("(?<=\n)")));
      }
      batch.addTo(filter);
      assertThat(batch.firstParagraph(batch.documents())).isEqualTo(paragraphs.size());
      for (int i = 0; i < paragraphs.size(); i++) {
        List<List<String>> ngrams = exactNgrams(rule, paragraphs.get(i));
        int seen = 0;
        for (List<String> ngram : ngrams) {
          seen += held.add(ngram) ? 0 : 1;
        }
        assertThat(List.of(batch.ngrams(i), batch.seen(i), batch.end(i) - batch.start(i)))
            .as(paragraphs.get(i))
            .containsExactly(ngrams.size(), seen, paragraphs.get(i).getBytes(UTF_8).length);
        repeats += seen;
      }
    }
    assertThat(repeats).isGreaterThan(1000);
  }

  @Test
  void testItemsMatchWhateverTheirCasePunctuationAndLines() {
    NgramRule rule = NgramRule.ofTestItems(5);
    assertThat(hashes(rule, "“Don’t ΠΈΣ,\nÉTÉ — 3.5?”"))
        .hasSize(2)
        .isEqualTo(hashes(rule, "don't πές été 3 5"));
  }

  @Test
  void bytesThatAreNotUtf8AreTokensOfTheirOwn() {
    // A Latin-1 letter, an overlong slash, a code point past the last, and a cut-off sequence.
    byte[] text =
        "a\u00E9b \u00E0\u0080\u00AF \u00F4\u0090\u0080\u0081 \u00E8\u00AA".getBytes(ISO_8859_1);
    long[] tokens = hashes(NgramRule.ofParagraphs(1), text);
    assertThat(tokens).hasSize(12);
    assertThat(tokens[4]).isEqualTo(tokens[8]).isNotEqualTo(tokens[9]);
  }

  @Test
  void aHashIsAsTheFormatSpecifies() {
    Keys<byte[]> keys = NgramRule.ofParagraphs(3).keys();
    long fingerprint = 0;
    for (String token : List.of("Été7", ",", "語")) {
      int kind = token.length() > 1 ? 3 : 2;
      long hash = 0;
      for (int point : token.codePoints().toArray()) {
        long code = (Tokenizer.scramble(4L * point + kind + keys.hashLong(0)) & ~3) | kind;
        hash = hash * 0xD1342543DE82EF95L + code;
      }
      fingerprint = fingerprint * 0x9E3779B97F4A7C15L + Tokenizer.scramble(hash);
    }
    assertThat(hashes(NgramRule.ofParagraphs(3), "un Été7, 語"))
        .endsWith(keys.hashLong(fingerprint));
  }

  /** Fails when a new ICU or JDK, or a change here, would make stored filters miss their keys. */
  @Test
  void everyCharacterKeepsItsMeaningAndHash() {
    StringBuilder all = new StringBuilder();
    for (int point = 0; point <= Character.MAX_CODE_POINT; point++) {
      all.appendCodePoint(point).append('a');
    }
    List<Long> sums = new ArrayList<>();
    for (NgramRule rule : List.of(NgramRule.ofParagraphs(13), NgramRule.ofTestItems(13))) {
      long sum = 0;
      for (long hash : hashes(rule, all.toString())) {
        sum = 31 * sum + hash;
      }
      sums.add(sum);
    }
    assertThat(sums).containsExactly(-8438201710005956695L, -202247657740805782L);
  }

  @Test
  void distinctNgramsHaveDistinctHashesAndKeepTheRate() {
    // Two tokens in every order are the hardest case for a rolling hash.
    NgramRule rule = NgramRule.ofParagraphs(18);
    BloomFilter<byte[]> filter = BloomFilter.create(rule.keys(), 1 << 17, 0.01);
    NgramBatch batch = new NgramBatch(rule.keys());
    Set<Long> distinct = new HashSet<>();
    for (int half = 0; half < 2; half++) {
      batch.clear();
      for (int i = 0; i < 1 << 17; i++) {
        String bits = Integer.toBinaryString(1 << 18 | half << 17 | i).substring(1);
        batch.add(bits.replace('0', '.').replace('1', ','));
        distinct.add(batch.hash(i));
      }
      if (half == 0) {
        batch.addTo(filter);
      }
    }
    batch.lookUpIn(filter);
    double expected = 0.01 * batch.size();
    assertThat(distinct.size()).isEqualTo(1 << 18);
    assertThat((double) IntStream.range(0, batch.size()).map(batch::seen).sum())
        .isBetween(expected / 2, expected + 4 * Math.sqrt(expected));
  }

  @Test
  void onlyAShareOverTheLimitGoes() {
    BloomFilter<byte[]> filter = BloomFilter.create(NgramRule.ofParagraphs(1).keys(), 1000, 1e-9);
    NgramBatch batch = new NgramBatch(filter.keys());
    batch.add(words(0, 57));
    int document = batch.add(words(0, 100));
    assertThat(batch.addTo(filter)).isEqualTo(100);
    assertThat(new Overlap(0.57, Drop.BOTH).dropsDocument(batch, document)).isFalse();
    assertThat(new Overlap(0.569, Drop.BOTH).dropsDocument(batch, document)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"BOTH,true,true", "PARAGRAPHS,true,false", "DOCUMENTS,false,true"})
  void eachChoiceDropsItsOwn(Drop drop, boolean paragraphGoes, boolean documentGoes) {
    BloomFilter<byte[]> filter = BloomFilter.create(NgramRule.ofParagraphs(13).keys(), 999, 1e-9);
    NgramBatch batch = new NgramBatch(filter.keys());
    batch.add(words(0, 50));
    int titled = batch.add(words(0, 50) + "\nA short line");
    int bare = batch.add("\n" + words(0, 50) + "\n \n");
    int empty = batch.add("");
    batch.addTo(filter);
    Overlap overlap = new Overlap(0.8, drop);
    assertThat(overlap.dropsParagraph(batch, 1)).isEqualTo(paragraphGoes);
    assertThat(overlap.dropsParagraph(batch, 2)).isFalse();
    assertThat(overlap.dropsDocument(batch, titled)).isEqualTo(documentGoes);
    assertThat(overlap.dropsDocument(batch, bare)).isTrue();
    assertThat(overlap.dropsDocument(batch, empty)).isFalse();
  }

  @Test
  void aFilterRecordsTheRuleAndRefusesAnother() {
    NgramRule rule = NgramRule.ofTestItems(100);
    assertThat(rule.keys().id()).isEqualTo("ngrams/1(100,folded,documents)");
    assertThat(NgramRule.forKeysId(rule.keys().id())).contains(rule);
    assertThat(NgramRule.forKeysId("ngrams/2(13,exact,paragraphs)")).isEmpty();
    NgramBatch batch = new NgramBatch(rule.keys());
    for (Keys<byte[]> other : List.of(rule.keys().withSeed(1), NgramRule.ofDocuments(100).keys())) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> batch.lookUpIn(BloomFilter.create(other, 10, 0.01)));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> new NgramBatch(Keys.BYTES));
    assertThatIllegalArgumentException().isThrownBy(() -> NgramRule.ofParagraphs(0));
    assertThatIllegalArgumentException().isThrownBy(() -> new Overlap(1, Drop.BOTH));
  }
}

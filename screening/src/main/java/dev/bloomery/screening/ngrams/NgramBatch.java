package dev.bloomery.screening.ngrams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import java.util.Arrays;
import java.util.Objects;

/**
 * The n-grams of some documents, and how many of each paragraph's a filter has seen.
 *
 * <pre>{@code
 * BloomFilter<byte[]> seen = BloomFilter.create(NgramRule.ofParagraphs(13).keys(), 1_000_000, 0.01);
 * NgramBatch batch = new NgramBatch(seen.keys());
 * int document = batch.add(text);
 * batch.addTo(seen);
 * boolean repeat = Overlap.DEFAULT.dropsDocument(batch, document);
 * batch.clear();
 * }</pre>
 *
 * <p>An n-gram is seen if the filter held it just before its own add. So the answers depend only on
 * the order of the documents, and not on how they are split into batches. A batch is for one thread
 * at a time: to use more, fill several at once, and call {@link #addTo} on them in order.
 *
 * <p>Documents and paragraphs are numbered from 0 in the order of their adding. Once a batch has
 * grown to its work, it allocates nothing.
 */
public final class NgramBatch {
  /** The base of the polynomial that makes an n-gram's fingerprint from its tokens' hashes. */
  private static final long BASE = 0x9E3779B97F4A7C15L;

  /** Room for more n-grams or paragraphs than this is not kept for the next documents. */
  private static final int MOST_ROOM = 1 << 19;

  private static final int FIRST_ROOM = 64;

  /** What is stored for each paragraph, side by side in {@link #paragraphs}. */
  private static final int START = 0;

  private static final int END = 1;
  private static final int TOKENS = 2;
  private static final int NGRAMS = 3;
  private static final int SEEN = 4;
  private static final int FIELDS = 5;

  private final Keys<?> keys;
  private final NgramRule rule;
  private final Tokenizer tokenizer;

  /** The weight of the token that leaves an n-gram: {@link #BASE} to the power n - 1. */
  private final long firstWeight;

  private boolean[] answers = {};
  private int[] paragraphs = new int[FIELDS * FIRST_ROOM];
  private int paragraphCount;
  private int[] firstParagraphs = new int[FIRST_ROOM];
  private int documents;

  /**
   * Makes an empty batch for the filters that have these keys.
   *
   * @throws IllegalArgumentException unless the keys are an {@link NgramRule}'s, with any seed
   */
  public NgramBatch(Keys<?> keys) {
    this.keys = keys;
    this.rule =
        NgramRule.forKeysId(keys.id())
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "n-grams need the keys of an NgramRule, got " + keys + " keys"));
    this.tokenizer = new Tokenizer(rule, keys.hashLong(0));
    long weight = 1;
    for (int i = 1; i < rule.n(); i++) {
      weight *= BASE;
    }
    this.firstWeight = weight;
  }

  /** Adds a document, and returns its number. Positions in it are those of its UTF-8. */
  public int add(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    return add(utf8, 0, utf8.length);
  }

  /** Adds a document that is a slice of UTF-8, and returns its number. The array is not kept. */
  public int add(byte[] utf8, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, utf8.length);
    if (documents + 1 == firstParagraphs.length) {
      firstParagraphs = Arrays.copyOf(firstParagraphs, 2 * firstParagraphs.length);
    }
    documents++;
    extend(utf8, offset, length);
    return documents - 1;
  }

  /**
   * Adds another text to the last document, such as the next turn of a conversation. No n-gram
   * spans two texts, and positions count from the start of each.
   */
  public void extend(byte[] utf8, int offset, int length) {
    int end = Objects.checkFromIndexSize(offset, length, utf8.length) + length;
    if (documents == 0) {
      throw new IllegalStateException("there is no document to extend; call add first");
    }
    for (int start = offset, next; start < end; start = next) {
      int first = tokenizer.count;
      next = tokenizer.takeParagraph(utf8, start, end);
      int tokens = tokenizer.count - first;
      int ngrams = roll(tokenizer.hashes, first, tokens);
      tokenizer.count = first + ngrams;
      addParagraph(start - offset, next - offset, tokens, ngrams);
    }
    firstParagraphs[documents] = paragraphCount;
  }

  /** Replaces a paragraph's tokens by the hashes of its n-grams, and returns their number. */
  private int roll(long[] hashes, int first, int tokens) {
    int width = Math.min(rule.n(), tokens);
    if (width < Math.min(rule.n(), NgramRule.FEWEST_TOKENS)) {
      return 0;
    }
    long sum = 0;
    for (int i = first; i < first + width - 1; i++) {
      hashes[i] = Tokenizer.scramble(hashes[i]);
      sum = sum * BASE + hashes[i];
    }
    int ngrams = tokens - width + 1;
    for (int i = first; i < first + ngrams; i++) {
      long entering = Tokenizer.scramble(hashes[i + width - 1]);
      hashes[i + width - 1] = entering;
      long fingerprint = sum * BASE + entering;
      sum = fingerprint - hashes[i] * firstWeight;
      hashes[i] = keys.hashLong(fingerprint);
    }
    return ngrams;
  }

  private void addParagraph(int start, int end, int tokens, int ngrams) {
    int at = FIELDS * paragraphCount++;
    if (at == paragraphs.length) {
      paragraphs = Arrays.copyOf(paragraphs, 2 * at);
    }
    paragraphs[at + START] = start;
    paragraphs[at + END] = end;
    paragraphs[at + TOKENS] = tokens;
    paragraphs[at + NGRAMS] = ngrams;
    paragraphs[at + SEEN] = 0;
  }

  /**
   * Adds every n-gram to a filter, in order, and counts as seen those that it held already.
   *
   * @return how many were new
   * @throws IllegalArgumentException if the filter has other keys or another seed
   */
  public int addTo(AddableHashedFilter<?> filter) {
    filter.addEachHash(tokenizer.hashes, 0, size(), answersFor(filter));
    return size() - countSeen(false);
  }

  /**
   * Counts as seen the n-grams that may be in a filter, and leaves it as it is.
   *
   * @throws IllegalArgumentException if the filter has other keys or another seed
   */
  public void lookUpIn(HashedFilter<?> filter) {
    filter.mightContainEachHash(tokenizer.hashes, 0, size(), answersFor(filter));
    countSeen(true);
  }

  private boolean[] answersFor(HashedFilter<?> filter) {
    Keys<?> theirs = filter.keys();
    if (!theirs.id().equals(keys.id()) || theirs.seed() != keys.seed()) {
      throw new IllegalArgumentException(
          "the filter's keys (%s) or seed are not this batch's (%s); make it from filter.keys()"
              .formatted(theirs, keys));
    }
    if (answers.length < size()) {
      answers = new boolean[size() + size() / 4];
    }
    return answers;
  }

  /** Gives each paragraph the number of its answers that mean seen, and returns their sum. */
  private int countSeen(boolean seen) {
    int total = 0;
    int ngram = 0;
    for (int at = 0; at < FIELDS * paragraphCount; at += FIELDS) {
      int ngrams = paragraphs[at + NGRAMS];
      int trues = 0;
      for (int end = ngram + ngrams; ngram < end; ngram++) {
        trues += answers[ngram] ? 1 : 0;
      }
      paragraphs[at + SEEN] = seen ? trues : ngrams - trues;
      total += paragraphs[at + SEEN];
    }
    return total;
  }

  /** Empties the batch, for the next documents. */
  public void clear() {
    tokenizer.clear(MOST_ROOM);
    answers = answers.length > MOST_ROOM ? new boolean[0] : answers;
    paragraphs = paragraphs.length > MOST_ROOM ? new int[FIELDS * FIRST_ROOM] : paragraphs;
    paragraphCount = 0;
    documents = 0;
  }

  /** Returns the number of n-grams in all documents, repeats included. */
  public int size() {
    return tokenizer.count;
  }

  /** Returns the hash of one of them, such as for a sketch that counts the distinct ones. */
  public long hash(int ngram) {
    return tokenizer.hashes[Objects.checkIndex(ngram, size())];
  }

  /** Returns the number of documents. */
  public int documents() {
    return documents;
  }

  /**
   * Returns the number of a document's first paragraph. Its last is the one before that of {@code
   * document + 1}, which may be asked for the last document too.
   */
  public int firstParagraph(int document) {
    return firstParagraphs[Objects.checkIndex(document, documents + 1)];
  }

  /** Returns where a paragraph starts, in bytes from the start of its text. */
  public int start(int paragraph) {
    return field(paragraph, START);
  }

  /** Returns where a paragraph ends, after its line end. */
  public int end(int paragraph) {
    return field(paragraph, END);
  }

  /** Returns the number of tokens in a paragraph. */
  public int tokens(int paragraph) {
    return field(paragraph, TOKENS);
  }

  /** Returns the number of n-grams in a paragraph. */
  public int ngrams(int paragraph) {
    return field(paragraph, NGRAMS);
  }

  /** Returns how many of a paragraph's n-grams were seen. */
  public int seen(int paragraph) {
    return field(paragraph, SEEN);
  }

  /** Returns the number of n-grams in a document. */
  public int ngramsInDocument(int document) {
    return sum(document, NGRAMS);
  }

  /** Returns how many of a document's n-grams were seen. */
  public int seenInDocument(int document) {
    return sum(document, SEEN);
  }

  private int field(int paragraph, int field) {
    return paragraphs[FIELDS * Objects.checkIndex(paragraph, paragraphCount) + field];
  }

  private int sum(int document, int field) {
    int sum = 0;
    for (int i = firstParagraph(document), end = firstParagraph(document + 1); i < end; i++) {
      sum += paragraphs[FIELDS * i + field];
    }
    return sum;
  }
}

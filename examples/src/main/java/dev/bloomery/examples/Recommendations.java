package dev.bloomery.examples;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import java.util.List;
import java.util.stream.IntStream;

/** One filter remembers what all users have read. A false positive only skips a recommendation. */
final class Recommendations {
  private record Read(long user, String article) {}

  private static final Keys<Read> READS =
      Keys.composite(List.of(Keys.LONG.from(Read::user), Keys.STRING.from(Read::article)));

  private final BloomFilter<Read> history = BloomFilter.create(READS, 1_000_000, 0.01);

  void markRead(long user, String article) {
    history.add(new Read(user, article));
  }

  List<String> recommend(long user, List<String> ranked, int count) {
    return ranked.stream()
        .filter(article -> !history.mightContain(new Read(user, article)))
        .limit(count)
        .toList();
  }

  public static void main(String[] args) {
    Recommendations feed = new Recommendations();
    List<String> ranked = IntStream.rangeClosed(1, 100).mapToObj(i -> "article-" + i).toList();
    for (long user : new long[] {1, 1, 2, 1}) {
      List<String> shown = feed.recommend(user, ranked, 3);
      shown.forEach(article -> feed.markRead(user, article));
      System.out.println("user " + user + " reads " + shown);
    }
  }
}

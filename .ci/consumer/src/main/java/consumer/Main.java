package consumer;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.compat.GuavaFilter;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.screening.KeyRule;
import java.util.List;
import java.util.stream.LongStream;

/** Prints a few answers from each of the installed jars that needs no server. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    LongBloomFilter ids = BloomFilter.ofLongs(1_000_000, 1e-6);
    ids.addAll(LongStream.rangeClosed(-1_000, 3).toArray());
    boolean[] answers = new boolean[2];
    ids.mightContainEach(new long[] {3, 4}, answers);

    BloomFilter<String> addresses = BloomFilter.create(KeyRule.IP.keys(), 10, 1e-6);
    addresses.add("::ffff:192.0.2.1");
    CountingBloomFilter<String> words = CountingBloomFilter.create(KeyRule.WORD.keys(), 10, 1e-6);
    words.add("Stra\u00dfe");
    // This compiles only if the two kinds' common supertype is exported.
    List.of(addresses, words).forEach(filter -> filter.add("192.0.2.2"));
    GuavaFilter<String> guava = GuavaFilter.create(Keys.STRING, 10, 1e-6);
    guava.add("a");

    System.out.printf(
        "%s %s %s %s %s%n",
        answers[0],
        answers[1],
        addresses.mightContain("192.0.2.1"),
        words.mightContain("STRASSE"),
        guava.mightContain("b"));
  }
}

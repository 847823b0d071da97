package dev.bloomery.benchmarks.timers;

import static dev.bloomery.benchmarks.timers.Stopwatch.CHUNK;

import dev.bloomery.benchmarks.subjects.Workload;
import dev.bloomery.screening.Blocklist;
import dev.bloomery.screening.BlocklistRule;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Asks a blocklist about values, half of which it covers. A list of domains has an exception for
 * every 200 entries. Usage: DOMAIN|IP ENTRIES.
 */
public final class BlocklistTimer {
  private BlocklistTimer() {}

  public static void main(String[] arguments) {
    BlocklistRule rule = BlocklistRule.valueOf(arguments[0]);
    long entries = Long.parseLong(arguments[1]);
    boolean domains = rule == BlocklistRule.DOMAIN;
    List<String> lines =
        LongStream.range(0, entries)
            .mapToObj(i -> domains ? domain(i) : i % 10 == 0 ? network(i) + "0/24" : address(i))
            .toList();
    List<String> exceptions =
        LongStream.range(0, domains ? entries / 200 : 0)
            .mapToObj(i -> "@@||login." + domain(i) + "^")
            .toList();
    Blocklist list = Blocklist.builder(rule, 1e-6).addLines(lines).addLines(exceptions).build();
    String[] asked =
        Arrays.stream(Workload.halfPresent(entries, 16 * CHUNK))
            .mapToObj(i -> domains ? "www." + domain(i) : address(i))
            .toArray(String[]::new);
    boolean[] answers = new boolean[asked.length];
    int[] at = {0};
    Stopwatch.repeat(
        "single-lookup",
        () -> {
          at[0] = (at[0] + CHUNK) % asked.length;
          for (int i = at[0]; i < at[0] + CHUNK; i++) {
            answers[i] = list.mightContain(asked[i]);
          }
        });
  }

  private static String domain(long number) {
    return "site-" + Long.toString(Workload.key(number) >>> 24, 36) + ".com";
  }

  private static String network(long number) {
    long key = Workload.key(number);
    return (1 + (key >>> 57)) + "." + (key >>> 8 & 255) + "." + (key >>> 16 & 255) + ".";
  }

  private static String address(long number) {
    return network(number) + (Workload.key(number) & 255);
  }
}

package dev.bloomery.cli.input.pipeline;

import java.util.function.Consumer;
import java.util.function.Supplier;

/** Counts the rows that have some flaw, so that one warning can stand for them all. */
public final class ProblemCount {
  private long count;
  private String first = "";

  public void count(Supplier<String> description) {
    count(1, description);
  }

  public void count(long rows, Supplier<String> firstOfThem) {
    if (count == 0 && rows > 0) {
      first = firstOfThem.get();
    }
    count += rows;
  }

  public long total() {
    return count;
  }

  public String first() {
    return first;
  }

  /** Warns, unless the count is 0. The summary takes the count and then a plural ending. */
  void report(Consumer<String> warnings, String summary) {
    if (count == 1) {
      warnings.accept(summary.formatted(count, "") + " (" + first + ")");
    } else if (count > 1) {
      warnings.accept(summary.formatted(count, "s") + " (first: " + first + ")");
    }
  }
}

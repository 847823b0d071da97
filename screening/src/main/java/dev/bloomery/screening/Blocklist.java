package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Filter;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterStats;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.filters.Filters;
import dev.bloomery.screening.BlocklistRule.ProbeTest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.concurrent.atomic.LongAdder;

/**
 * A published list of URLs, senders, domains or IP ranges, held in a filter.
 *
 * <pre>{@code
 * Blocklist ads = Blocklist.read(BlocklistRule.DOMAIN, Path.of("hosts"), 1e-6);
 * ads.mightContain("cdn.Tracker.example"); // true if tracker.example is listed
 * }</pre>
 *
 * <p>A value that an entry covers always matches. Any other matches with at most the rate that was
 * asked for, however many probes its lookup takes. Any number of threads may use it. It is
 * serialized as its filter is.
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class Blocklist implements Filter<String>, StorableFilter, Serializable {
  private record SerialForm(BlocklistRule rule, NativeFilter<byte[]> filter)
      implements Serializable {
    private Object readResolve() throws InvalidObjectException {
      if (filter instanceof HashedFilter<?> hashed && filter.keys().id().equals(rule.keys().id())) {
        return new Blocklist(rule, filter, hashed::mightContain);
      }
      throw new InvalidObjectException("the filter is not a blocklist of rule " + rule);
    }
  }

  private final BlocklistRule rule;
  private final NativeFilter<byte[]> filter;
  private final ProbeTest present;
  private final LongAdder invalidLookups = new LongAdder();

  private Blocklist(BlocklistRule rule, NativeFilter<byte[]> filter, ProbeTest present) {
    this.rule = rule;
    this.filter = filter;
    this.present = rule == BlocklistRule.IP ? new PrefixMemo(present) : present;
  }

  /**
   * Builds a list from its lines.
   *
   * @throws InvalidKeyException at the first invalid line, with its number
   */
  public static Blocklist of(BlocklistRule rule, Iterable<String> lines, double rate) {
    return builder(rule, rate).addLines(lines).build();
  }

  /**
   * Builds a list from a UTF-8 text file.
   *
   * @throws InvalidKeyException at the first invalid line, with its number
   */
  public static Blocklist read(BlocklistRule rule, Path file, double rate) throws IOException {
    return builder(rule, rate).addFile(file).build();
  }

  /** Starts a list that has several sources, or invalid lines to skip. */
  public static Builder builder(BlocklistRule rule, double rate) {
    return builder(rule, rate, rule.keys().seed());
  }

  /** Starts a list whose hash has a seed of your own, so that false positives cannot be crafted. */
  public static Builder builder(BlocklistRule rule, double rate, long seed) {
    return new Builder(rule, rate, seed);
  }

  /**
   * Loads a list that was saved, or that the command built with any kind of filter.
   *
   * @throws FilterFormatException if the file is damaged, or is not a list of this rule
   */
  public static Blocklist load(Path path, BlocklistRule rule) throws IOException {
    return over(rule, Filters.load(path, rule.keys()));
  }

  /**
   * Loads a list in any kind of filter from a stream, which is left open just past its last byte.
   */
  public static Blocklist load(InputStream in, BlocklistRule rule) throws IOException {
    return over(rule, Filters.load(in, rule.keys()));
  }

  private static Blocklist over(BlocklistRule rule, NativeFilter<byte[]> filter)
      throws FilterFormatException {
    if (filter instanceof HashedFilter<?> hashed) {
      return new Blocklist(rule, filter, hashed::mightContain);
    }
    throw new FilterFormatException("this kind of filter cannot hold a blocklist: " + filter);
  }

  /** Returns what the list lists. */
  public BlocklistRule rule() {
    return rule;
  }

  /** Returns false if no entry covers the value, or if the value is invalid. */
  @Override
  public boolean mightContain(String value) {
    try {
      return rule.anyProbe(value, present);
    } catch (InvalidKeyException invalid) {
      invalidLookups.increment();
      return false;
    }
  }

  /** Returns how many invalid values this object has been asked about. */
  public long invalidLookups() {
    return invalidLookups.sum();
  }

  /** Counts entries as keys, and gives the rates of whole lookups that take the most probes. */
  @Override
  public FilterStats stats() {
    FilterStats stats = filter.stats();
    return new FilterStats(
        stats.capacity(),
        rule.lookupRate(stats.rate()),
        stats.bits(),
        stats.fill(),
        stats.estimatedKeys(),
        rule.lookupRate(stats.currentRate()),
        stats.overCapacity());
  }

  @Override
  public void save(OutputStream out) throws IOException {
    filter.save(out);
  }

  @Override
  public String toString() {
    return "Blocklist[" + filter + "]";
  }

  private Object writeReplace() {
    return new SerialForm(rule, filter);
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("a blocklist is only read from its serial form");
  }

  /** Gathers entries, at 8 bytes each, and then sizes a filter to them. For one thread. */
  public static final class Builder {
    private final BlocklistRule rule;
    private final Keys<byte[]> keys;
    private final double filterRate;
    private boolean skipInvalid;
    private long skippedLines;
    private long unappliedRules;
    private long[] hashes = new long[256];
    private int count;

    private Builder(BlocklistRule rule, double rate, long seed) {
      this.rule = rule;
      this.keys = rule.keys().withSeed(seed);
      this.filterRate = rule.filterRate(rate);
    }

    /** From now on, skips and counts invalid lines. */
    public Builder skipInvalid() {
      skipInvalid = true;
      return this;
    }

    /**
     * Adds the lines of one list, in any syntax that a {@link ListReader} knows.
     *
     * @throws InvalidKeyException at an invalid line, with its number, unless those are skipped
     */
    public Builder addLines(Iterable<String> lines) {
      return add(lines.iterator(), "");
    }

    /** Like {@link #addLines}, for a UTF-8 text file. */
    public Builder addFile(Path file) throws IOException {
      // Unlike Files.lines, this reader lets a comment in another encoding pass.
      try (BufferedReader reader =
          new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
        return add(reader.lines().iterator(), file + ", ");
      } catch (UncheckedIOException failure) {
        throw new IOException("cannot read " + file + ": " + failure.getMessage(), failure);
      }
    }

    /** Returns how many invalid lines were skipped. */
    public long skippedLines() {
      return skippedLines;
    }

    /** Returns how many rules were understood, but block no whole domain and were left out. */
    public long unappliedRules() {
      return unappliedRules;
    }

    /**
     * Returns a list of all the entries so far. Logs a warning if there are unapplied rules.
     *
     * @throws IllegalStateException if lines were skipped or not applied and none gave an entry, as
     *     in an error page
     */
    public Blocklist build() {
      if (count == 0 && skippedLines > 0) {
        throw new IllegalStateException(
            "the list has no valid entry, and "
                + skippedLines
                + " invalid lines; check its source");
      }
      if (count == 0 && unappliedRules > 0) {
        throw new IllegalStateException(
            "the list would block nothing: none of its "
                + unappliedRules
                + " rules blocks a whole domain");
      }
      if (unappliedRules > 0) {
        System.getLogger("dev.bloomery").log(Level.WARNING, ListReader.warning(unappliedRules));
      }
      dropRepeats();
      BloomFilter<byte[]> filter = BloomFilter.create(keys, Math.max(1, count), filterRate);
      filter.addEachHash(hashes, 0, count, new boolean[count]);
      return new Blocklist(rule, filter, filter::mightContain);
    }

    private Builder add(Iterator<String> lines, String source) {
      ListReader reader = ListReader.of(rule);
      long number = 0;
      try {
        while (lines.hasNext()) {
          String line = lines.next();
          attempt(() -> reader.entries(line).forEach(this::add), source, ++number);
        }
        attempt(reader::finish, source, number);
      } finally {
        unappliedRules += reader.unappliedRules();
      }
      return this;
    }

    private void add(byte[] entry) {
      if (count == hashes.length) {
        hashes = Arrays.copyOf(hashes, Math.multiplyExact(count, 2));
      }
      hashes[count++] = keys.hash(entry);
    }

    private void attempt(Runnable reading, String source, long number) {
      try {
        reading.run();
      } catch (InvalidKeyException invalid) {
        if (!skipInvalid) {
          throw new InvalidKeyException(source + "line " + number, invalid);
        }
        skippedLines++;
      }
    }

    /** Lists overlap heavily, and a repeat needs no room. */
    private void dropRepeats() {
      Arrays.sort(hashes, 0, count);
      int distinct = 0;
      for (int i = 0; i < count; i++) {
        if (distinct == 0 || hashes[i] != hashes[distinct - 1]) {
          hashes[distinct++] = hashes[i];
        }
      }
      count = distinct;
    }
  }
}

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
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A published list of URLs, senders, domains or IP ranges, held in a filter.
 *
 * <pre>{@code
 * Blocklist ads = Blocklist.read(BlocklistRule.DOMAIN, Path.of("hosts"), 1e-6);
 * ads.mightContain("cdn.Tracker.example"); // true if tracker.example is listed
 * }</pre>
 *
 * <p>A value that an entry covers always matches, unless one of the list's exceptions lets it
 * through. Any other matches with at most the rate that was asked for, however many probes its
 * lookup takes. Any number of threads may use it. It is serialized as its filter is.
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class Blocklist implements Filter<String>, StorableFilter, Serializable {
  private record SerialForm(BlocklistRule rule, NativeFilter<byte[]> filter)
      implements Serializable {
    private Object readResolve() throws InvalidObjectException {
      if (filter instanceof HashedFilter<?> hashed && filter.keys().id().equals(rule.keys().id())) {
        return new Blocklist(rule, filter, hashed, false);
      }
      throw new InvalidObjectException("the filter is not a blocklist of rule " + rule);
    }
  }

  private final BlocklistRule rule;
  private final NativeFilter<byte[]> filter;
  private final ProbeTest present;
  private final LongAdder invalidLookups = new LongAdder();
  private final Supplier<ListExceptions> exceptions;
  private final @Nullable PlainDomains domains;

  private Blocklist(
      BlocklistRule rule, NativeFilter<byte[]> filter, HashedFilter<?> hashed, boolean live) {
    this.rule = rule;
    this.filter = filter;
    ProbeTest direct = hashed::mightContain;
    this.present = rule == BlocklistRule.IP && !live ? new PrefixMemo(direct) : direct;
    ListExceptions fixed = live ? ListExceptions.NONE : ListExceptions.of(filter.metadata());
    this.exceptions =
        live && rule == BlocklistRule.DOMAIN
            ? ListExceptions.following(filter::metadata)
            : () -> fixed;
    this.domains =
        rule == BlocklistRule.DOMAIN && !live ? new PlainDomains(hashed, fixed, this::probe) : null;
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
    return loaded(rule, Filters.load(path, rule.keys()));
  }

  /**
   * Loads a list in any kind of filter from a stream, which is left open just past its last byte.
   */
  public static Blocklist load(InputStream in, BlocklistRule rule) throws IOException {
    return loaded(rule, Filters.load(in, rule.keys()));
  }

  /**
   * Returns the list in a filter that may go on changing, such as one in Redis or a mapped file.
   * Its lookups see each entry and exception that is added.
   *
   * @throws IllegalArgumentException if the filter is not a list of this rule
   */
  public static Blocklist over(BlocklistRule rule, NativeFilter<byte[]> filter) {
    if (filter instanceof HashedFilter<?> hashed && filter.keys().id().equals(rule.keys().id())) {
      return new Blocklist(rule, filter, hashed, true);
    }
    throw new IllegalArgumentException("not a blocklist of rule " + rule + ": " + filter);
  }

  private static Blocklist loaded(BlocklistRule rule, NativeFilter<byte[]> filter)
      throws FilterFormatException {
    if (filter instanceof HashedFilter<?> hashed) {
      return new Blocklist(rule, filter, hashed, false);
    }
    throw new FilterFormatException("this kind of filter cannot hold a blocklist: " + filter);
  }

  /** Returns what the list lists. */
  public BlocklistRule rule() {
    return rule;
  }

  /**
   * Returns a copy of its filter, with the exceptions in its metadata, as for an upload to Redis.
   */
  public NativeFilter<byte[]> toFilter() {
    return Filters.copy(filter);
  }

  /** Returns false if no entry covers the value, if an exception does, or if it is invalid. */
  @Override
  public boolean mightContain(String value) {
    return domains == null ? probe(value) : domains.mightContain(value);
  }

  private boolean probe(String value) {
    try {
      return Probes.any(rule, exceptions.get(), value, present);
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
    private final ListSet lists;
    private boolean skipInvalid;
    private long skippedLines;
    private long[] hashes = new long[256];
    private int count;

    private Builder(BlocklistRule rule, double rate, long seed) {
      this.rule = rule;
      this.keys = rule.keys().withSeed(seed);
      this.filterRate = rule.filterRate(rate);
      this.lists = ListSet.of(rule);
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
      return lists.unappliedRules();
    }

    /**
     * Returns a list of all the entries so far. Logs a warning if there are unapplied rules.
     *
     * @throws IllegalStateException if lines were skipped or not applied and none gave an entry, as
     *     in an error page
     */
    public Blocklist build() {
      // More lists may follow and cancel the late entries, so they are for this filter alone.
      dropRepeats();
      long[] all =
          LongStream.concat(
                  Arrays.stream(hashes, 0, count),
                  lists.lateEntries().stream()
                      .mapToLong(keys::hash)
                      .distinct()
                      .filter(hash -> Arrays.binarySearch(hashes, 0, count, hash) < 0))
              .toArray();
      long unappliedRules = lists.unappliedRules();
      if (all.length == 0 && skippedLines > 0) {
        throw new IllegalStateException(
            "the list has no valid entry, and "
                + skippedLines
                + " invalid lines; check its source");
      }
      if (all.length == 0 && unappliedRules + lists.lateRules() > 0) {
        throw new IllegalStateException(
            "the list would block nothing: none of its "
                + (unappliedRules + lists.lateRules())
                + " rules blocks a whole domain");
      }
      if (unappliedRules > 0) {
        System.getLogger("dev.bloomery").log(Level.WARNING, ListReader.warning(unappliedRules));
      }
      BloomFilter<byte[]> filter = BloomFilter.create(keys, Math.max(1, all.length), filterRate);
      filter.addEachHash(all, 0, all.length, new boolean[all.length]);
      filter.metadata().addExceptions(lists.exceptions());
      return new Blocklist(rule, filter, filter, false);
    }

    private Builder add(Iterator<String> lines, String source) {
      ListReader reader = lists.newReader();
      for (long number = 1; lines.hasNext(); number++) {
        try {
          reader.entries(lines.next()).forEach(this::add);
        } catch (InvalidKeyException invalid) {
          skip(1, new InvalidKeyException(source + "line " + number + ": ", invalid));
        }
      }
      reader
          .end()
          .ifPresent(
              late ->
                  skip(
                      late.count(),
                      new InvalidKeyException(
                          source + "line " + late.line() + ": ", late.first())));
      return this;
    }

    private void add(byte[] entry) {
      if (count == hashes.length) {
        hashes = Arrays.copyOf(hashes, Math.multiplyExact(count, 2));
      }
      hashes[count++] = keys.hash(entry);
    }

    private void skip(long lines, InvalidKeyException first) {
      if (!skipInvalid) {
        throw first;
      }
      skippedLines += lines;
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

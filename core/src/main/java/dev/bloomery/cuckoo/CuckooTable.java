package dev.bloomery.cuckoo;

import static dev.bloomery.cuckoo.Buckets.EMPTY;
import static dev.bloomery.cuckoo.Buckets.NO_SLOT;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import dev.bloomery.internal.table.Multiset;
import java.io.IOException;

/**
 * A multiset of hashes in a cuckoo table, after Fan, Andersen, Kaminsky and Mitzenmacher, "Cuckoo
 * Filter: Practically Better Than Bloom" (CoNEXT 2014). Unsynchronized.
 *
 * <p>A key is a short fingerprint in one of two buckets, and either bucket follows from the other
 * and the fingerprint, so it can move without its key. Every add must leave a copy for a removal to
 * take, but copies all want the same eight slots, and a few repeated keys would jam a nearly empty
 * table. So only the first copy needs a slot, and the rest are counted in the {@link
 * OverflowCounts}, which lookups never read. Distinct keys that look alike are too many to count
 * that way (0.4% of them at a rate of 1%), so the plan sets slots aside for that many second
 * copies, the twins.
 */
final class CuckooTable implements Multiset {
  private static final int SHAPE_LENGTH = 5;

  // Within capacity a search must not give up. Past it, refusals should be quick.
  private static final int PATIENT_SEARCH = 1 << 20;
  private static final int QUICK_SEARCH = 1 << 11;

  /** A key's notes: its two buckets, its fingerprint, and the buckets that a search tries first. */
  private static final int NOTES = 3 + CuckooPlan.SLOTS;

  final Buckets buckets;
  private final Spec<?> spec;
  private final CuckooPlan plan;
  private OverflowCounts surplus;
  private final EvictionSearch search;
  private final long twinAllowance;
  private long usedSlots;
  private long twins;

  /** The words by which a mapped file's counts of repeats outgrow the blank {@link #surplus}. */
  private long mappedSurplusWords;

  private CuckooTable(Spec<?> spec, CuckooPlan plan, Words words, OverflowCounts surplus) {
    this.spec = spec;
    this.plan = plan;
    this.buckets = new Buckets(plan, words);
    this.surplus = surplus;
    this.search = new EvictionSearch(buckets);
    this.twinAllowance = CuckooPlan.twinAllowance(spec.capacity(), plan.width());
  }

  static CuckooTable allocate(Spec<?> spec, CuckooPlan plan) {
    return new CuckooTable(spec, plan, HeapWords.allocate(plan.words()), new OverflowCounts());
  }

  static CuckooTable read(Spec<?> spec, Header header, Payload payload) throws IOException {
    long[] shape = header.shape(SHAPE_LENGTH);
    CuckooPlan plan = new CuckooPlan(shape[0], Math.toIntExact(shape[1]));
    Limits.checkRange("capacity", spec.capacity(), 1, plan.slots());
    Limits.checkRate(spec.rate());
    long used = Limits.checkRange("used slots", shape[2], 0, plan.slots());
    long twins = Limits.checkRange("second copies", shape[3], 0, used / 2);
    long cells =
        Limits.checkRange(
            "surplus cells", shape[4], OverflowCounts.MIN_CELLS, OverflowCounts.MAX_CELLS);
    Words words = payload.getWords(plan.words());
    long surplusWords = cells * OverflowCounts.CELL_WORDS;
    if (payload.inPlace()) {
      // Lookups need neither the counts of repeats nor the check on the slots.
      CuckooTable table = new CuckooTable(spec, plan, words, new OverflowCounts());
      table.mappedSurplusWords =
          payload.getWords(surplusWords).size() - table.surplus.words().length;
      table.usedSlots = used;
      table.twins = twins;
      return table;
    }
    OverflowCounts surplus = new OverflowCounts(payload.getLongs(surplusWords));
    CuckooTable table = new CuckooTable(spec, plan, words, surplus);
    long counted = table.buckets.countUsed();
    table.usedSlots = Limits.checkRange("used slots", used, counted, counted);
    table.twins = twins;
    return table;
  }

  CuckooTable copy(Spec<?> copiedSpec) {
    CuckooTable copy =
        new CuckooTable(
            copiedSpec, plan, buckets.words.copy(), new OverflowCounts(surplus.words().clone()));
    copy.usedSlots = usedSlots;
    copy.twins = twins;
    return copy;
  }

  void clear() {
    buckets.words.clear();
    surplus = new OverflowCounts();
    usedSlots = 0;
    twins = 0;
  }

  FileImage image() {
    long[] cells = surplus.words();
    long[] shape = {
      plan.buckets(), plan.width(), usedSlots, twins, cells.length / OverflowCounts.CELL_WORDS
    };
    return new FileImage(
        spec,
        shape,
        bits() / Byte.SIZE,
        payload -> {
          payload.putWords(buckets.words);
          payload.putLongs(cells);
        });
  }

  @Override
  public boolean contains(long hash) {
    return buckets.contains(hash);
  }

  @Override
  public boolean add(long hash) {
    long fingerprint = buckets.fingerprint(hash);
    long home = buckets.home(hash);
    return add(fingerprint, home, buckets.other(home, fingerprint));
  }

  @Override
  public int notesPerKey() {
    return NOTES;
  }

  /** Notes come in threes for the keys, and then as one list of the buckets to fetch. */
  @Override
  public long fetch(long[] hashes, int from, int to, boolean whole, long[] notes) {
    int noted = 3 * (to - from);
    int listed = noted;
    for (int i = from, at = 0; i < to; i++, at += 3) {
      long fingerprint = buckets.fingerprint(hashes[i]);
      long home = buckets.home(hashes[i]);
      long other = buckets.other(home, fingerprint);
      notes[at] = fingerprint;
      notes[at + 1] = home;
      notes[at + 2] = other;
      notes[listed++] = home;
      notes[listed++] = other;
    }

    long sum = buckets.fetch(notes, noted, listed);
    return whole && usedSlots > plan.slots() / 4 * 3 ? sum + fetchSearches(notes, noted) : sum;
  }

  /** For each key whose buckets are both full, fetches where its search for room starts. */
  private long fetchSearches(long[] notes, int noted) {
    int listed = noted;
    for (int at = 0; at < noted; at += 3) {
      long home = notes[at + 1];
      if ((buckets.looksFull(home) & buckets.looksFull(notes[at + 2])) != 0) {
        for (int slot = 0; slot < CuckooPlan.SLOTS; slot++) {
          notes[listed++] = buckets.other(home, buckets.get(home * CuckooPlan.SLOTS + slot));
        }
      }
    }
    return buckets.fetch(notes, noted, listed);
  }

  @Override
  public void containsEach(long[] hashes, int from, int to, boolean[] answers, long[] notes) {
    for (int i = from, at = 0; i < to; i++, at += 3) {
      answers[i] = buckets.contains(notes[at], notes[at + 1], notes[at + 2]);
    }
  }

  @Override
  public boolean add(long hash, long[] notes, int key) {
    return add(notes[3 * key], notes[3 * key + 1], notes[3 * key + 2]);
  }

  private boolean add(long fingerprint, long home, long other) {
    if (buckets.contains(fingerprint, home, other)) {
      addCopy(home, other, fingerprint);
      return false;
    }
    if (!place(home, other, fingerprint)) {
      throw new FilterFullException(
          "the cuckoo filter is full: it holds "
              + usedSlots
              + " keys and was sized for "
              + spec.capacity()
              + "; remove keys, or build it with a larger capacity");
    }
    return true;
  }

  @Override
  public boolean remove(long hash) {
    long fingerprint = buckets.fingerprint(hash);
    long home = buckets.home(hash);
    int copies = buckets.copies(home, fingerprint);
    if (copies == 0) {
      return false;
    }
    if (!surplus.decrement(lowerBucket(home, fingerprint), fingerprint)) {
      long slot = buckets.find(home, fingerprint);
      if (slot == NO_SLOT) {
        slot = buckets.find(buckets.other(home, fingerprint), fingerprint);
      }
      buckets.set(slot, EMPTY);
      usedSlots--;
      changeTwins(copies > 1 ? -1 : 0);
    }
    return true;
  }

  long size() {
    return usedSlots + surplus.total();
  }

  FilterStats stats() {
    long distinct = usedSlots - twins;
    double rate = plan.rate(distinct) + Limits.hashFloor((double) distinct);
    double fill = (double) usedSlots / plan.slots();
    return new FilterStats(spec.capacity(), spec.rate(), bits(), fill, distinct, rate);
  }

  private void addCopy(long home, long other, long fingerprint) {
    if (twins < twinAllowance
        && buckets.copies(home, fingerprint) == 1
        && place(home, other, fingerprint)) {
      changeTwins(1);
    } else {
      surplus.increment(lowerBucket(home, fingerprint), fingerprint);
    }
  }

  /** A file's count of twins is too slow to check, so a false one is kept within bounds. */
  private void changeTwins(int change) {
    twins = Math.max(0, Math.min(usedSlots / 2, twins + change));
  }

  private boolean place(long home, long other, long fingerprint) {
    int limit = usedSlots - twins < spec.capacity() ? PATIENT_SEARCH : QUICK_SEARCH;
    boolean placed = search.place(home, other, fingerprint, limit);
    usedSlots += placed ? 1 : 0;
    return placed;
  }

  /** Names a pair of buckets in the same way from either side. */
  private long lowerBucket(long bucket, long fingerprint) {
    return Math.min(bucket, buckets.other(bucket, fingerprint));
  }

  private long bits() {
    return (plan.words() + surplus.words().length + mappedSurplusWords) * Long.SIZE;
  }
}

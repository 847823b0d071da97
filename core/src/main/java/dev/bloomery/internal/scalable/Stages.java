package dev.bloomery.internal.scalable;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.bloom.Sieve;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * A chain of Bloom filters that grows, after Almeida, Baquero, Preguiça and Hutchison, "Scalable
 * Bloom Filters" (Information Processing Letters 101(6), 2007).
 *
 * <p>New keys go into the last stage, and when that is full a larger one with a lower rate follows.
 * A key that any stage holds is not added again, so repeats use up no room. Lookups take no lock,
 * and adds share one.
 */
public final class Stages {
  private final Growth growth;
  private volatile BloomBits[] chain;

  /** The keys that the last stage still has room for. Guarded by this. */
  private long room;

  private Stages(Growth growth, BloomBits[] chain, long room) {
    this.growth = growth;
    this.chain = chain;
    this.room = room;
  }

  /** Starts with one empty stage. */
  public static Stages allocate(Growth growth) {
    return new Stages(
        growth, new BloomBits[] {BloomBits.allocate(growth.shape(0))}, growth.capacity(0));
  }

  /** Uses a stored filter's words in place. */
  public static Stages read(Spec<?> spec, Header header, Payload payload) throws IOException {
    int count = Math.max(1, header.shape().length / Shape.LENGTH);
    boolean scheduled = header.shape().length == count * Shape.LENGTH + 1;
    long[] shape = header.shape(count * Shape.LENGTH + (scheduled ? 1 : 0));
    Growth.Schedule schedule = Growth.Schedule.of(scheduled ? shape[shape.length - 1] : 0);
    Growth growth = new Growth(schedule, spec.capacity(), spec.rate());
    return read(growth, shape, payload);
  }

  /** Uses the words of stages whose shapes follow each other in an array. */
  public static Stages read(Growth growth, long[] shape, Payload payload) throws IOException {
    int count = shape.length / Shape.LENGTH;
    // Stages past the end of the schedule have a capacity of 0.
    long last = Limits.checkCapacity(growth.capacity(count - 1));
    BloomBits[] chain = new BloomBits[count];
    for (int i = 0; i < count; i++) {
      chain[i] = BloomBits.read(Shape.of(shape, i * Shape.LENGTH), payload);
    }
    return new Stages(
        growth, chain, last - Limits.checkRange("key count", payload.getLong(), 0, last));
  }

  /** Returns the header's shape for stages that follow a schedule. */
  public static long[] shapeOf(Growth.Schedule schedule, List<Shape> stages) {
    // The first schedule goes unnamed, as it does in files from before there were others.
    boolean named = schedule != Growth.Schedule.STEADY;
    long[] shape = new long[stages.size() * Shape.LENGTH + (named ? 1 : 0)];
    shape[shape.length - 1] = schedule.code();
    for (int i = 0; i < stages.size(); i++) {
      System.arraycopy(stages.get(i).numbers(), 0, shape, i * Shape.LENGTH, Shape.LENGTH);
    }
    return shape;
  }

  /** Returns the number of stages. */
  public int count() {
    return chain.length;
  }

  /** Looks up a hash. */
  public boolean contains(long hash) {
    BloomBits[] stages = chain;
    // Later stages are larger, so they are more likely to hold the key.
    for (int i = stages.length - 1; i >= 0; i--) {
      if (stages[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  /** Looks up a range of hashes. */
  public void containsEach(long[] hashes, int from, int to, boolean[] answers) {
    Sieve.containsEach(chain, hashes, from, to, answers);
  }

  /** Adds a hash unless it looks present, and returns whether it did. */
  public synchronized boolean add(long hash) {
    if (contains(hash)) {
      return false;
    }
    if (room == 0) {
      grow();
    }
    room--;
    return chain[chain.length - 1].add(hash);
  }

  /** Adds a range of hashes in order. */
  public void addEach(long[] hashes, int from, int to, boolean[] answers) {
    Sieve sieve = new Sieve(to - from);
    int at = from;
    try {
      while (at < to) {
        at += addRun(sieve, hashes, at, to, answers);
      }
    } catch (FilterFullException full) {
      throw full.after(at - from);
    }
  }

  /** Adds as many keys as the last stage surely has room for, and returns their number. */
  private synchronized int addRun(Sieve sieve, long[] hashes, int from, int to, boolean[] answers) {
    if (room == 0) {
      answers[from] = add(hashes[from]);
      return 1;
    }
    sieve.take(hashes, from, (int) Math.min(to, from + room));
    addRun(sieve);
    sieve.answerAbsent(answers, true);
    return sieve.taken();
  }

  /** Adds a sieve's keys, at most {@link #room} of them. It keeps those that looked absent. */
  public synchronized void addRun(Sieve sieve) {
    BloomBits[] stages = chain;
    sieve.keepAbsent(stages, stages.length - 1);
    room -= sieve.keepAdded(stages[stages.length - 1]);
  }

  /** Returns how many new keys fit before the next stage opens. */
  public synchronized long room() {
    return room;
  }

  /** Drops the keys that look present from a sieve. */
  public void sift(Sieve sieve) {
    BloomBits[] stages = chain;
    sieve.keepAbsent(stages, stages.length);
  }

  private void grow() {
    int stage = chain.length;
    if (growth.capacity(stage) == 0) {
      throw new FilterFullException(
          "with 64-bit hashes, a rate of " + growth.rate() + " allows no more keys");
    }
    BloomBits[] longer = Arrays.copyOf(chain, stage + 1);
    try {
      longer[stage] = BloomBits.allocate(growth.shape(stage));
    } catch (IllegalArgumentException tooLarge) {
      throw new FilterFullException("the filter cannot grow: " + tooLarge.getMessage());
    }
    chain = longer;
    room = growth.capacity(stage);
  }

  /** Goes back to one empty stage. */
  public synchronized void clear() {
    chain = allocate(growth).chain;
    room = growth.capacity(0);
  }

  /** Returns an independent copy on the heap. */
  public Stages copy() {
    BloomBits[] stages = chain;
    BloomBits[] copies = Arrays.stream(stages).map(BloomBits::copy).toArray(BloomBits[]::new);
    return new Stages(growth, copies, roomIn(stages));
  }

  /** Reports as its capacity the keys that fit before the next stage opens. */
  public FilterStats stats() {
    long capacity = 0;
    long bits = 0;
    long keys = 0;
    double setBits = 0;
    double rate = 0;
    BloomBits[] stages = chain;
    for (int i = 0; i < stages.length; i++) {
      FilterStats part = stages[i].stats(growth.capacity(i), growth.rate(i));
      capacity += part.capacity();
      bits += part.bits();
      keys += part.estimatedKeys();
      setBits += part.fill() * part.bits();
      rate += part.currentRate();
    }
    return new FilterStats(
        capacity, growth.rate(), bits, setBits / bits, keys, Math.min(1, rate), false);
  }

  /** Returns the filter's file, which can be written while adds go on. */
  public FileImage image(Spec<?> spec) {
    Snapshot saved = snapshot();
    return new FileImage(spec, saved.shape(), saved.bytes(), saved::write);
  }

  /** Returns the stages that there are now, to be written. */
  public Snapshot snapshot() {
    return new Snapshot();
  }

  /** A fixed list of stages, whose size is known although adds go on. */
  public final class Snapshot {
    private final BloomBits[] stages = chain;

    private Snapshot() {}

    /** Returns the stages' shapes as they are stored. */
    public long[] shape() {
      return shapeOf(growth.schedule(), Arrays.stream(stages).map(BloomBits::shape).toList());
    }

    /** Returns how many bytes {@link #write} writes. */
    public long bytes() {
      return Arrays.stream(stages).mapToLong(stage -> stage.shape().bytes()).sum() + Long.BYTES;
    }

    /** Writes each stage's words, and the number of keys in the last. */
    public void write(PayloadWriter payload) throws IOException {
      for (BloomBits stage : stages) {
        stage.write(payload);
      }
      // The count comes last, so that it covers keys that were added during the save.
      payload.putLong(growth.capacity(stages.length - 1) - roomIn(stages));
    }
  }

  /** Returns the room in the last of some stages, which is none if others have followed them. */
  private synchronized long roomIn(BloomBits[] stages) {
    return stages == chain ? room : 0;
  }
}

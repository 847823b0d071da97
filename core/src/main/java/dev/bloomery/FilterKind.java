package dev.bloomery;

import java.util.Locale;

/** The structures that a Bloomery file can hold. */
public enum FilterKind {
  /** A Bloom filter of either layout. */
  BLOOM(1),
  /** A chain of Bloom filters that grows with its keys. */
  SCALABLE(2),
  /** A ring of Bloom filters whose keys age out. */
  WINDOW(3),
  /** A Bloom filter of 4-bit counters. */
  COUNTING(4),
  /** A Bloom filter of counters that widen in small groups. */
  SPECTRAL(5),
  /** A Bloom filter of counters split into base and overflow vectors. */
  DYNAMIC_COUNT(6),
  /** Counted fingerprints in d-left hash tables. */
  D_LEFT(7),
  /** Fingerprints in a cuckoo hash table. */
  CUCKOO(8),
  /** An immutable binary fuse filter. */
  FUSE(9),
  /** An exact set of non-negative longs. */
  BITMAP(10),
  /** A Bloom filter, or the changes to one, range-coded for transmission. */
  PACKED(11),
  /** An immutable ribbon filter. */
  RIBBON(12),
  /** Hash prefixes in pages that split and merge. */
  GROWING(13);

  private final int code;

  FilterKind(int code) {
    this.code = code;
  }

  /** Returns the number that stands for this kind in files. */
  public int code() {
    return code;
  }

  /** Returns the name as the command line spells it, such as {@code dynamic-count}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

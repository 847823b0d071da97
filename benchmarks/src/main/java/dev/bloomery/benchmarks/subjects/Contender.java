package dev.bloomery.benchmarks.subjects;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.compat.GuavaFilter;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.cuckoo.CuckooFilter;

/** Every filter that is timed, and the way it is driven. */
public enum Contender {
  NATIVE("Bloomery, batch, native module"),
  BATCH("Bloomery, batch, vector module"),
  SCALAR("Bloomery, batch, no flag"),
  SINGLE("Bloomery, single, vector module"),
  SINGLE_SCALAR("Bloomery, single, no flag"),
  MAPPED("Bloomery, batch, mapped"),
  GUAVA_FORMAT("Bloomery, Guava's format"),
  COUNTING("Bloomery counting"),
  COUNTING_BATCH("Bloomery counting, batch"),
  CUCKOO("Bloomery cuckoo"),
  CUCKOO_BATCH("Bloomery cuckoo, batch"),
  FUSE("Bloomery fuse"),
  FUSE_BATCH("Bloomery fuse, batch"),
  GUAVA("Guava"),
  SPARK("Spark"),
  DATASKETCHES("DataSketches*"),
  COMMONS("Commons Collections*"),
  PARQUET("Parquet*"),
  FASTFILTER("FastFilter BlockedBloom*"),
  COMMONS_COUNTING("Commons Collections counting*"),
  ORESTES_COUNTING("Orestes counting"),
  CUCKOOFILTER4J("CuckooFilter4J"),
  XORFUSE8("FastFilter XorFuse8"),
  FLOOR("One random memory access");

  private final String label;

  Contender(String label) {
    this.label = label;
  }

  /** Returns the name for reports, with a star if adds are not safe among threads. */
  public String label() {
    return label;
  }

  public Subject create(long capacity, double rate) {
    return switch (this) {
      case NATIVE -> Ours.batches(Ours.inC(capacity, rate));
      case SINGLE_SCALAR -> Ours.singles(Ours.scalar(capacity, rate));
      case BATCH -> Ours.batches(BloomFilter.ofLongs(capacity, rate));
      case SCALAR -> Ours.batches(Ours.scalar(capacity, rate));
      case SINGLE -> Ours.singles(BloomFilter.ofLongs(capacity, rate));
      case MAPPED -> Ours.mappedBatches(capacity, rate);
      case GUAVA_FORMAT -> Ours.foreign(GuavaFilter.create(Keys.LONG, capacity, rate));
      case COUNTING -> Ours.hashSingles(CountingBloomFilter.create(Keys.LONG, capacity, rate));
      case COUNTING_BATCH ->
          Ours.hashBatches(CountingBloomFilter.create(Keys.LONG, capacity, rate));
      case CUCKOO_BATCH -> Ours.hashBatches(CuckooFilter.create(Keys.LONG, capacity, rate));
      case CUCKOO -> Ours.hashSingles(CuckooFilter.create(Keys.LONG, capacity, rate));
      case FUSE -> Ours.fuse(capacity, rate, Ours::hashSingles);
      case FUSE_BATCH -> Ours.fuse(capacity, rate, Ours::hashBatches);
      case GUAVA -> Peers.guava(capacity, rate);
      case SPARK -> Peers.spark(capacity, rate);
      case DATASKETCHES -> Peers.dataSketches(capacity, rate);
      case COMMONS -> Peers.commons(capacity, rate);
      case PARQUET -> Peers.parquet(capacity, rate);
      case FASTFILTER -> Peers.fastFilter(capacity, rate);
      case COMMONS_COUNTING -> Peers.commonsCounting(capacity, rate);
      case ORESTES_COUNTING -> Peers.orestesCounting(capacity, rate);
      case CUCKOOFILTER4J -> Peers.cuckooFilter4j(capacity, rate);
      case XORFUSE8 -> Peers.xorFuse8(capacity);
      case FLOOR -> Peers.memoryFloor(capacity, rate);
    };
  }
}

package dev.bloomery.redis.internal.protocol;

import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.store.Shards;
import dev.bloomery.redis.internal.wire.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where a run of keys falls in a stage: each key's shard, and its cells there with a mask for each.
 * A cell stands for 256 bits of the plan. A key is named by its index in the run.
 */
public final class KeyCells {
  static final int WORDS = KindLayout.BLOCK_BYTES / Long.BYTES;

  private static final int CELL_BITS = KindLayout.BLOCK_BYTES * Byte.SIZE;

  /** Some keys that share a shard. */
  @SuppressWarnings("ArrayRecordComponent") // Groups are never compared.
  record Group(Shard shard, int[] keys) {}

  final Shards shards;

  /** Whether a cell has a bit in each 32-bit lane, and not just one. */
  final boolean blocked;

  /** The cells of each key. Two of them can be the same. */
  final int perKey;

  private final int[] shardOf;
  private final int[] offsets;
  private final long[] masks;

  KeyCells(Shards shards, long[] hashes) {
    Stage stage = shards.stage();
    Shape shape = stage.shape();
    Geometry geometry = Geometry.of(shape);
    this.shards = shards;
    this.blocked = geometry.lanes() > 1;
    this.perKey = geometry.rounds();
    this.shardOf = new int[hashes.length];
    this.offsets = new int[hashes.length * perKey];
    this.masks = new long[offsets.length * WORDS];
    long shardBits = stage.segmentsPerShard() * shape.segmentBits();
    int lanes = geometry.lanes();
    long[] bits = new long[perKey * lanes];
    for (int key = 0, at = 0; key < hashes.length; key++) {
      geometry.locate(hashes[key], bits, 0);
      shardOf[key] = (int) (bits[0] / shardBits);
      for (int first = 0; first < bits.length; first += lanes, at++) {
        offsets[at] =
            (int) (bits[first] - shardOf[key] * shardBits) / CELL_BITS * stage.cellBytes();
        // A shard starts with a whole cell, so a bit's place in its cell is its lowest bits.
        for (int i = first; i < first + lanes; i++) {
          masks[at * WORDS + ((int) bits[i] & (CELL_BITS - 1)) / Long.SIZE] |= 1L << bits[i];
        }
      }
    }
  }

  public static int cellsPerKey(Stage stage) {
    return Geometry.of(stage.shape()).rounds();
  }

  int keys() {
    return shardOf.length;
  }

  int shardOf(int key) {
    return shardOf[key];
  }

  /** Returns where a cell starts in its shard's data. */
  int offset(int key, int cell) {
    return offsets[key * perKey + cell];
  }

  long mask(int key, int cell, int word) {
    return masks[(key * perKey + cell) * WORDS + word];
  }

  /** Returns whether a block has all the bits of a cell's mask. */
  boolean isCovered(int key, int cell, byte[] bytes, int blockAt) {
    long missing = 0;
    for (int word = 0; word < WORDS; word++) {
      missing |= mask(key, cell, word) & ~Bytes.word(bytes, blockAt + word * Long.BYTES);
    }
    return missing == 0;
  }

  /** Sorts keys by shard, keeping their order, into groups of limited size. */
  List<Group> groups(int[] keys, int largest) {
    long[] sorted = new long[keys.length];
    Arrays.setAll(sorted, i -> (long) shardOf[keys[i]] << Integer.SIZE | keys[i]);
    Arrays.sort(sorted);
    List<Group> groups = new ArrayList<>();
    for (int start = 0, end = 0; start < sorted.length; start = end) {
      long shard = sorted[start] >>> Integer.SIZE;
      while (end < sorted.length
          && end - start < largest
          && sorted[end] >>> Integer.SIZE == shard) {
        end++;
      }
      int[] members = new int[end - start];
      for (int i = 0; i < members.length; i++) {
        members[i] = (int) sorted[start + i];
      }
      groups.add(new Group(shards.get((int) shard), members));
    }
    return groups;
  }

  /** Returns a group's keys as masks.lua reads them, with a cell that a key has twice only once. */
  byte[] encodeMasks(Group group) {
    int cellBytes = shards.stage().cellBytes();
    int mostPerKey = 1 + perKey * (2 * Bytes.OFFSET_BYTES + KindLayout.BLOCK_BYTES);
    ByteBuffer out = Bytes.view(new byte[group.keys().length * mostPerKey]);
    for (int key : group.keys()) {
      int countAt = out.position();
      int count = 0;
      out.put((byte) 0);
      for (int cell = 0; cell < perKey; cell++) {
        if (isFirstOfItsOffset(key, cell)) {
          int first = group.shard().dataAt + offset(key, cell);
          Bytes.putOffset(out, first);
          Bytes.putOffset(out, first + cellBytes - 1);
          putUnitedMask(key, cell, out);
          count++;
        }
      }
      out.put(countAt, (byte) count);
    }
    return Bytes.written(out);
  }

  private boolean isFirstOfItsOffset(int key, int cell) {
    int earliest = 0;
    while (offset(key, earliest) != offset(key, cell)) {
      earliest++;
    }
    return earliest == cell;
  }

  private void putUnitedMask(int key, int cell, ByteBuffer out) {
    for (int word = 0; word < WORDS; word++) {
      long united = 0;
      for (int other = cell; other < perKey; other++) {
        united |= offset(key, other) == offset(key, cell) ? mask(key, other, word) : 0;
      }
      out.putLong(united);
    }
  }
}

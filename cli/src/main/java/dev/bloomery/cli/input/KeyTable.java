package dev.bloomery.cli.input;

import dev.bloomery.screening.internal.KeyList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An open-addressing hash table that numbers distinct keys from 0. It holds their bytes in pages,
 * and under 50 more bytes for each.
 */
final class KeyTable {
  static final int ABSENT = -1;

  private static final int PAGE_BYTES = 1 << 20;
  private static final int MAX_KEYS = 1 << 29;

  private final List<byte[]> pages = new ArrayList<>();
  private byte[] page = {};
  private int used;

  /** The high half of a key's hash above its number plus 1, or 0 for an empty slot. */
  private long[] slots = new long[1024];

  /** By number, a key's page above its start there. */
  private long[] places = new long[slots.length / 2];

  private int[] lengths = new int[places.length];
  private int size;

  /** Returns the number of a key in a list, or {@link #ABSENT}. */
  int find(KeyList keys, int index, long hash) {
    return (int) slots[slotOf(keys, index, hash)] - 1;
  }

  /** Returns the number of a key in a list, which is the next one if the key is new. */
  int add(KeyList keys, int index, long hash) {
    if (size == places.length) {
      grow();
    }
    int slot = slotOf(keys, index, hash);
    if (slots[slot] == 0) {
      store(keys.array(index), keys.start(index), keys.length(index));
      slots[slot] = (hash >>> 32 << 32) | size;
    }
    return (int) slots[slot] - 1;
  }

  private int slotOf(KeyList keys, int index, long hash) {
    int mask = slots.length - 1;
    int slot = (int) (hash >>> 32) & mask;
    while (slots[slot] != 0
        && !((slots[slot] ^ hash) >>> 32 == 0 && holds((int) slots[slot] - 1, keys, index))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean holds(int number, KeyList keys, int index) {
    int start = (int) places[number];
    int from = keys.start(index);
    return Arrays.equals(
        pages.get((int) (places[number] >>> 32)),
        start,
        start + lengths[number],
        keys.array(index),
        from,
        from + keys.length(index));
  }

  private void store(byte[] bytes, int from, int length) {
    if (length >= page.length - used) {
      page = new byte[Math.max(PAGE_BYTES, length)];
      pages.add(page);
      used = 0;
    }
    System.arraycopy(bytes, from, page, used, length);
    places[size] = (long) (pages.size() - 1) << 32 | used;
    lengths[size++] = length;
    used += length;
  }

  private void grow() {
    if (size == MAX_KEYS) {
      throw new IllegalArgumentException(
          "--exact keeps at most " + MAX_KEYS + " keys in memory; leave it out");
    }
    long[] old = slots;
    slots = new long[2 * old.length];
    places = Arrays.copyOf(places, 2 * size);
    lengths = Arrays.copyOf(lengths, 2 * size);
    int mask = slots.length - 1;
    for (long entry : old) {
      int slot = (int) (entry >>> 32) & mask;
      while (entry != 0 && slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] |= entry;
    }
  }
}

package dev.bloomery.redis;

import dev.bloomery.redis.Footprints.Group;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sets keys' bits in a stage of plain bits, in one of two ways.
 *
 * <p>The add script reads, tests and writes each block itself. If the client has just read the
 * blocks, it does the testing, and a patch only writes them back; the patch applies if the shard is
 * as it was, and otherwise the keys go to the add script after all.
 */
final class BitWrites {
  private static final int LANES = 8;
  private static final int SHAPE_BYTES = 12;

  private final Attempt attempt;
  private final Footprints footprints;
  private final boolean hasQuota;
  private int keysByScript;

  /** The keys of a group that a patch finds new, and the call that writes them. */
  @SuppressWarnings("ArrayRecordComponent") // Patches are never compared.
  private record Patch(Group group, int[] newKeys, Change change) {}

  BitWrites(Attempt attempt, Footprints footprints, boolean hasQuota) {
    this.attempt = attempt;
    this.footprints = footprints;
    this.hasQuota = hasQuota;
  }

  int keysByScript() {
    return keysByScript;
  }

  /** Adds keys with the add script, and returns those for which their shard had no room. */
  Step<int[]> byScript(int[] keys) {
    keysByScript += keys.length;
    return Change.sendAll(
        attempt, Change.groups(footprints, keys).stream().map(this::scriptCall).toList());
  }

  /** Returns a call that adds nothing, but gives WAIT something to wait on. */
  Change touch(Shard shard) {
    return scriptCall(new Group(shard, new int[0]));
  }

  /** Like {@link #byScript}, for keys that a fetch found absent. It changes the fetch's bytes. */
  Step<int[]> afterReading(Fetch fetch, int[] keys) {
    List<Patch> patches = new ArrayList<>();
    IntStream.Builder others = IntStream.builder();
    for (Group group : footprints.groups(keys, Integer.MAX_VALUE)) {
      Fetch.Visit visit = fetch.visitOf(group.keys()[0]);
      boolean fits = !hasQuota || visit.head().tally() + group.keys().length <= group.shard().quota;
      if (footprints.blocked && fits && visit.isHeadFirst()) {
        patches.add(patch(fetch, group, visit.head()));
      } else {
        Arrays.stream(group.keys()).forEach(others);
      }
    }
    return Change.sendAll(attempt, patches.stream().map(Patch::change).toList())
        .<int[]>whenEnded(
            ended -> {
              // These answers matter even if another shard has retired.
              for (Patch patch : patches) {
                if (patch.change().tookEffect()) {
                  Arrays.stream(patch.newKeys()).forEach(key -> attempt.answers[key] = true);
                } else {
                  Arrays.stream(patch.group().keys()).forEach(others);
                }
              }
              return ended;
            })
        .andThen(() -> byScript(others.build().toArray()));
  }

  private Patch patch(Fetch fetch, Group group, Head head) {
    int cells = group.keys().length * footprints.cells;
    ByteBuffer blocks = Bytes.view(new byte[cells * (Bytes.OFFSET_BYTES + Scheme.BLOCK_BYTES)]);
    int[] newKeys =
        Attempt.select(group.keys(), key -> setLocally(fetch, group.shard(), key, blocks));
    Change change =
        new Change(
            attempt,
            group.shard(),
            Script.PATCH,
            head.version(),
            Bytes.decimal(newKeys.length),
            Bytes.written(blocks));
    return new Patch(group, newKeys, change);
  }

  /** Sets a key's bits in what was fetched, notes each block that changes, and says if any did. */
  private boolean setLocally(Fetch fetch, Shard shard, int key, ByteBuffer blocks) {
    int before = blocks.position();
    for (int cell = 0; cell < footprints.cells; cell++) {
      if (!fetch.hasBits(key, cell)) {
        byte[] bytes = fetch.bytes(key, cell);
        int blockAt = fetch.at(key, cell);
        for (int word = 0; word < Footprints.WORDS; word++) {
          int at = blockAt + word * Long.BYTES;
          Bytes.setWord(bytes, at, Bytes.word(bytes, at) | footprints.mask(key, cell, word));
        }
        Bytes.putOffset(blocks, shard.dataAt + footprints.offset(key, cell));
        blocks.put(bytes, blockAt, Scheme.BLOCK_BYTES);
      }
    }
    return blocks.position() > before;
  }

  private Change scriptCall(Group group) {
    int cells = group.keys().length * footprints.cells;
    ByteBuffer data = Bytes.view(new byte[cells * (2 * Bytes.OFFSET_BYTES + LANES)]);
    for (int key : group.keys()) {
      for (int cell = 0; cell < footprints.cells; cell++) {
        int first = group.shard().dataAt + footprints.offset(key, cell);
        if (footprints.blocked) {
          putBlock(data, first, key, cell);
        } else {
          putBit(data, first, key, cell);
        }
      }
    }
    byte[] shape =
        Bytes.of(
            SHAPE_BYTES,
            out ->
                out.putShort((short) group.keys().length)
                    .put((byte) footprints.cells)
                    .put((byte) (footprints.blocked ? 1 : 0))
                    .putDouble(hasQuota ? (double) group.shard().quota : 0));
    return new Change(attempt, group, Script.ADD, shape, Bytes.written(data));
  }

  /** Writes a block's range, and its bit in each 32-bit lane, counting from 1 as Lua does. */
  private void putBlock(ByteBuffer data, int first, int key, int cell) {
    Bytes.putOffset(data, first);
    Bytes.putOffset(data, first + Scheme.BLOCK_BYTES - 1);
    for (int word = 0; word < Footprints.WORDS; word++) {
      long mask = footprints.mask(key, cell, word);
      data.put((byte) (1 + Long.numberOfTrailingZeros(mask)));
      data.put((byte) (1 + Long.numberOfTrailingZeros(mask >>> Integer.SIZE)));
    }
  }

  private void putBit(ByteBuffer data, int first, int key, int cell) {
    int word = 0;
    while (footprints.mask(key, cell, word) == 0) {
      word++;
    }
    int bit = word * Long.SIZE + Long.numberOfTrailingZeros(footprints.mask(key, cell, word));
    // Redis numbers a byte's bits from the most significant.
    Bytes.putOffset(data, (first * Byte.SIZE + bit) ^ 7);
  }
}

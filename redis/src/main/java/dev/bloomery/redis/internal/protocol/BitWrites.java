package dev.bloomery.redis.internal.protocol;

import dev.bloomery.internal.math.Probing;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.protocol.KeyCells.Group;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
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

  private static final int SHAPE_BYTES = 12;

  private final Attempt attempt;
  private final KeyCells keyCells;
  private final boolean hasQuota;

  /** How many keys have gone to the add script. */
  int keysByScript;

  /** The keys of a group that a patch finds new, and the call that writes them. */
  @SuppressWarnings("ArrayRecordComponent") // Patches are never compared.
  private record Patch(Group group, int[] newKeys, ShardWrite change) {}

  BitWrites(Attempt attempt, KeyCells keyCells, boolean hasQuota) {
    this.attempt = attempt;
    this.keyCells = keyCells;
    this.hasQuota = hasQuota;
  }

  /** Adds keys with the add script, and returns those for which their shard had no room. */
  Step<int[]> byScript(int[] keys) {
    keysByScript += keys.length;
    return ShardWrite.sendAll(
        attempt, ShardWrite.groups(keyCells, keys).stream().map(this::scriptCall).toList());
  }

  /** Returns a call that adds nothing, but gives WAIT something to wait on. */
  ShardWrite touch(Shard shard) {
    return scriptCall(new Group(shard, new int[0]));
  }

  /** Like {@link #byScript}, for keys that a fetch found absent. It changes the fetch's bytes. */
  Step<int[]> afterReading(Fetch fetch, int[] keys) {
    List<Patch> patches = new ArrayList<>();
    IntStream.Builder others = IntStream.builder();
    for (Group group : keyCells.groups(keys, Integer.MAX_VALUE)) {
      Fetch.Visit visit = fetch.visitOf(group.keys()[0]);
      boolean fits =
          !hasQuota || visit.header().tally() + group.keys().length <= group.shard().quota;
      if (keyCells.blocked && fits && visit.isHeaderFirst()) {
        patches.add(patch(fetch, group, visit.header()));
      } else {
        Arrays.stream(group.keys()).forEach(others);
      }
    }
    return ShardWrite.sendAll(attempt, patches.stream().map(Patch::change).toList())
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

  private Patch patch(Fetch fetch, Group group, ShardHeader header) {
    int cells = group.keys().length * keyCells.perKey;
    ByteBuffer blocks = Bytes.view(new byte[cells * (Bytes.OFFSET_BYTES + KindLayout.BLOCK_BYTES)]);
    int[] newKeys =
        Attempt.select(group.keys(), key -> setLocally(fetch, group.shard(), key, blocks));
    byte[][] arguments = {header.version(), Bytes.decimal(newKeys.length), Bytes.written(blocks)};
    return new Patch(
        group, newKeys, new ShardWrite(attempt, group.shard(), Script.PATCH, arguments));
  }

  /** Sets a key's bits in what was fetched, notes each block that changes, and says if any did. */
  private boolean setLocally(Fetch fetch, Shard shard, int key, ByteBuffer blocks) {
    int before = blocks.position();
    for (int cell = 0; cell < keyCells.perKey; cell++) {
      if (!fetch.hasBits(key, cell)) {
        byte[] bytes = fetch.bytes(key, cell);
        int blockAt = fetch.at(key, cell);
        for (int word = 0; word < KeyCells.WORDS; word++) {
          int at = blockAt + word * Long.BYTES;
          Bytes.setWord(bytes, at, Bytes.word(bytes, at) | keyCells.mask(key, cell, word));
        }
        Bytes.putOffset(blocks, shard.dataAt + keyCells.offset(key, cell));
        blocks.put(bytes, blockAt, KindLayout.BLOCK_BYTES);
      }
    }
    return blocks.position() > before;
  }

  private ShardWrite scriptCall(Group group) {
    int cells = group.keys().length * keyCells.perKey;
    ByteBuffer data = Bytes.view(new byte[cells * (2 * Bytes.OFFSET_BYTES + Probing.LANES)]);
    for (int key : group.keys()) {
      for (int cell = 0; cell < keyCells.perKey; cell++) {
        int first = group.shard().dataAt + keyCells.offset(key, cell);
        if (keyCells.blocked) {
          putBlock(data, first, key, cell);
        } else {
          putBit(data, first, key, cell);
        }
      }
    }
    ByteBuffer shape = Bytes.view(new byte[SHAPE_BYTES]).putShort((short) group.keys().length);
    shape.put((byte) keyCells.perKey).put(Bytes.flag(keyCells.blocked));
    shape.putDouble(hasQuota ? (double) group.shard().quota : 0);
    return new ShardWrite(attempt, group, Script.ADD, Bytes.written(shape), Bytes.written(data));
  }

  /** Writes a block's range, and its one bit in each 32-bit lane, counting from 1 as Lua does. */
  private void putBlock(ByteBuffer data, int first, int key, int cell) {
    Bytes.putOffset(data, first);
    Bytes.putOffset(data, first + KindLayout.BLOCK_BYTES - 1);
    for (int word = 0; word < KeyCells.WORDS; word++) {
      long mask = keyCells.mask(key, cell, word);
      data.put((byte) (1 + Long.numberOfTrailingZeros(mask)));
      data.put((byte) (1 + Long.numberOfTrailingZeros(mask >>> Integer.SIZE)));
    }
  }

  private void putBit(ByteBuffer data, int first, int key, int cell) {
    int word = 0;
    while (keyCells.mask(key, cell, word) == 0) {
      word++;
    }
    int bit = word * Long.SIZE + Long.numberOfTrailingZeros(keyCells.mask(key, cell, word));
    // Redis numbers a byte's bits from the most significant.
    Bytes.putOffset(data, (first * Byte.SIZE + bit) ^ 7);
  }
}

package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Decides which add is told that a key is new, when a rebuild's swap falls within it.
 *
 * <p>During a rebuild an add goes to the old generation and is then forwarded to the next. Racers
 * can reach the two in different orders, so that one is first in the old and another in the next.
 * Until the swap, the old one decides. After it, the add that was first in the old cannot tell who
 * beat it to the next: a forwarded add, which takes the key for seen, or a later one, which has
 * been told that it is new.
 *
 * <p>So both the winner of the old and a forwarded winner of the next enter the key in a list in
 * Redis, and the second to do so is told that it is new. A forwarded add enters before it looks for
 * the swap, so if it sees none, it was first and need not read the list.
 */
final class SwapClaims {
  private static final byte FIRST_IN_OLD = 0;
  private static final byte FIRST_IN_NEXT = 1;

  /** An entry is a hash and one of the two roles above. */
  private static final int ENTRY_BYTES = Long.BYTES + 1;

  /** A list that has reached this length is emptied before it takes more. */
  private static final int FULL_BYTES = 1 << 20;

  private static final long LIFETIME_MILLIS = 60_000;

  private final Attempt add;
  private final boolean[] newInOld;
  private final boolean[] newInNext;
  private final byte[] list;
  private boolean forwarded;

  /** The server's time of the last entry. */
  private long enteredAt;

  /** Takes an add to the old generation, and what the next one answered for the same keys. */
  SwapClaims(Attempt add, boolean[] newInNext) {
    this.add = add;
    this.newInOld = add.answers.clone();
    this.newInNext = newInNext.clone();
    this.list = Bytes.text(add.detector.names.claims(add.generation.id()));
  }

  /** Enters the keys that a forwarded add was the first to bring to the next generation. */
  Step<Nothing> enterForwarded() {
    forwarded = true;
    return enter(Attempt.select(add.allKeys(), key -> !newInOld[key] && newInNext[key]));
  }

  /** Writes the answers of an add that has seen the swap. */
  Step<Nothing> settle(boolean[] answers) {
    for (int key = 0; key < answers.length; key++) {
      // An add that began again after the swap goes by the next generation, as any later one does.
      answers[key] = newInNext[key] && (newInOld[key] || !forwarded);
    }
    int[] contested =
        Attempt.select(add.allKeys(), key -> !answers[key] && newInOld[key] != newInNext[key]);
    if (contested.length == 0) {
      return Step.done();
    }
    Read all = Read.of(list, 0, FULL_BYTES + Attempt.MOST_KEYS * ENTRY_BYTES);
    return enter(Attempt.select(contested, key -> newInOld[key]))
        .andThen(() -> add.dispatcher.send(List.of(all)))
        .andRun(
            () -> {
              Map<Long, Byte> first = firstRoles(Bytes.view(all.reply()));
              for (int key : contested) {
                answers[key] = first.getOrDefault(add.hashes[key], role(key)) != role(key);
              }
            });
  }

  private byte role(int key) {
    return newInOld[key] ? FIRST_IN_OLD : FIRST_IN_NEXT;
  }

  private Step<Nothing> enter(int[] keys) {
    if (keys.length == 0) {
      return Step.done();
    }
    byte[] entries =
        Bytes.of(
            keys.length * ENTRY_BYTES,
            out -> Arrays.stream(keys).forEach(key -> out.putLong(add.hashes[key]).put(role(key))));
    Run run =
        new Run(
            Script.CLAIMS,
            list,
            List.of(entries, Bytes.decimal(FULL_BYTES), Bytes.decimal(LIFETIME_MILLIS)));
    return add.dispatcher
        .send(List.of(run))
        .andRun(() -> enteredAt = Bytes.parseDecimal(run.reply()));
  }

  /** Returns who entered each hash first, unless an entry made during this add may be gone. */
  private Map<Long, Byte> firstRoles(ByteBuffer entries) {
    long began = enteredAt - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - add.startedAt) - 1;
    if (!entries.hasRemaining() || entries.getDouble() >= (double) began) {
      throw new RedisFilterException(
          "a swap fell within it, and Redis no longer knows who was first");
    }
    Map<Long, Byte> first = new HashMap<>();
    while (entries.hasRemaining()) {
      first.putIfAbsent(entries.getLong(), entries.get());
    }
    return first;
  }
}

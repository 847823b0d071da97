package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Options;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * One call of a script that changes a shard. All of a key's cells change in one call, so of racing
 * clients at most one is told that it is new.
 *
 * <p>A call whose reply is lost gets sent again. So a call that changes anything writes its id, the
 * time and its answers to a ring in the shard, where its resend looks first. The ring holds the
 * first run's answers, or reaches back far enough to show that there were none, or the outcome is
 * unknown.
 */
public final class ShardWrite {
  /** The answers that a record of the log has room for. */
  private static final int MOST_KEYS = 224;

  /** Holds the server for a few milliseconds. */
  private static final int MOST_CELLS = 1024;

  private static final int STATUS_AT = ShardHeader.VERSION_BYTES;
  private static final int TIME_AT = STATUS_AT + 1;
  private static final int REACH_AT = TIME_AT + Double.BYTES;
  private static final int ANSWERS_AT = REACH_AT + Double.BYTES;
  private static final int UNDONE_AT = ANSWERS_AT + MOST_KEYS / Byte.SIZE;
  private static final int CALL_BYTES = 14;

  // The statuses of change.lua.
  private static final byte UNCHANGED = 0;
  private static final byte CHANGED = 1;
  private static final byte REPLAYED = 2;
  private static final byte FORGOTTEN = 3;

  private static final AtomicLong NEXT_ID = new AtomicLong(Bytes.randomId());

  private final Attempt attempt;
  private final int[] keys;
  private final Shard.Look look;
  private final Run run;

  /** Prepares a call whose answers are for the keys of a group, in order. */
  public ShardWrite(Attempt attempt, KeyCells.Group group, Script script, byte[]... arguments) {
    Shard shard = group.shard();
    byte[][] all = new byte[1 + arguments.length][];
    Options options = attempt.dispatcher.options();
    all[0] = new byte[CALL_BYTES];
    Bytes.view(all[0])
        .putLong(NEXT_ID.getAndIncrement())
        .put((byte) ShardHeader.countAt(attempt.detector.writer))
        .putShort((short) shard.stage.logRecords())
        .put(Bytes.flag(options.replicas() > 0))
        .put(Bytes.flag(script.mustRunOnce()))
        .put(Bytes.flag(options.failOnRollback()));
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    this.attempt = attempt;
    this.keys = group.keys();
    this.look = shard.look();
    this.run = shard.run(script, all);
    run.needsReplicas = true;
  }

  /** Prepares a call that has no answers for keys. */
  public ShardWrite(Attempt attempt, Shard shard, Script script, byte[]... arguments) {
    this(attempt, new KeyCells.Group(shard, new int[0]), script, arguments);
  }

  /** Cuts keys into groups that each fit one call. */
  static List<KeyCells.Group> groups(KeyCells keyCells, int[] keys) {
    return keyCells.groups(keys, Math.min(MOST_KEYS, MOST_CELLS / keyCells.perKey));
  }

  /**
   * Sends calls, writes their answers to the attempt, and returns the keys that they left undone.
   */
  public static Step<int[]> sendAll(Attempt attempt, List<ShardWrite> changes) {
    return attempt
        .dispatcher
        .send(changes.stream().map(change -> change.run).toList())
        .<Nothing>whenEnded(
            ended -> {
              changes.forEach(change -> attempt.effects.possible |= change.mayHaveChanged());
              return ended;
            })
        .map(
            sent -> {
              // A shard that is lost must not hide what the others answered.
              changes.stream().filter(ShardWrite::isFromShard).forEach(ShardWrite::receive);
              changes.stream().filter(change -> !change.isFromShard()).forEach(ShardWrite::receive);
              return changes.stream().flatMapToInt(ShardWrite::undoneKeys).toArray();
            });
  }

  private boolean mayHaveChanged() {
    if (!run.isAnswered() || run.mayHaveRunTwice()) {
      return run.mayHaveRun();
    }
    return tookEffect();
  }

  private boolean isFromShard() {
    return run.isAnswered() && run.reply().length > STATUS_AT;
  }

  private void receive() {
    ShardHeader header = attempt.note(look.at(run, isFromShard() && status() == CHANGED));
    if (header.isFlagged() && attempt.dispatcher.options().failOnRollback()) {
      throw Failures.ofRollback(attempt.detector.names.filter());
    }
    boolean anyYes = false;
    for (int i = 0; i < keys.length; i++) {
      boolean yes = (run.reply()[ANSWERS_AT + i / Byte.SIZE] >> (i % Byte.SIZE) & 1) != 0;
      attempt.answers[keys[i]] = yes;
      anyYes |= yes;
    }
    // What a first run has done, a second finds done: so one that found work was the first.
    boolean foundWork = anyYes || (keys.length == 0 && status() == CHANGED);
    if (status() == FORGOTTEN || (isBeyondTheLog() && (run.script.mustRunOnce() || !foundWork))) {
      throw new RedisFilterException("its reply was lost, and Redis no longer remembers it");
    }
  }

  private boolean isBeyondTheLog() {
    return run.mayHaveRunTwice()
        && status() != REPLAYED
        && Bytes.view(run.reply()).getDouble(REACH_AT) < run.ageMicros();
  }

  private IntStream undoneKeys() {
    int undone = keys.length == 0 ? 0 : Bytes.view(run.reply()).getInt(UNDONE_AT);
    return Arrays.stream(keys, keys.length - undone, keys.length);
  }

  private byte status() {
    return run.reply()[STATUS_AT];
  }

  boolean tookEffect() {
    return isFromShard() && status() != UNCHANGED;
  }

  /** Returns the header as the script found it. */
  ShardHeader header() {
    return new ShardHeader(run.reply());
  }

  long serverMillis() {
    return (long) (Bytes.view(run.reply()).getDouble(TIME_AT) / 1000);
  }

  /** Returns one of the numbers that a script gave in place of answers for keys. */
  long number(int index) {
    return (long) Bytes.view(run.reply()).getDouble(ANSWERS_AT + index * Double.BYTES);
  }
}

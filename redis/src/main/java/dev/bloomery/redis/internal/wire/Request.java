package dev.bloomery.redis.internal.wire;

import dev.bloomery.redis.RedisFilterException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A command, and what has become of it. Each names one key, because a command on two fails while
 * their cluster slot is moving. One round trip has it at a time, so it needs no lock.
 */
public abstract sealed class Request {
  public final byte[] key;

  private byte @Nullable [] reply;
  private @Nullable RedisFilterException failure;

  /** The times that it was sent, less those that Redis refused. */
  private volatile int chancesToRun;

  private int trips;
  private int sendsInThisTrip;
  private long firstSentNanos;

  private Request(byte[] key) {
    this.key = key;
  }

  /** Reads a string's bytes from {@code first} to {@code last} inclusive, or as many as it has. */
  public static final class Read extends Request {
    public final int first;
    public final int last;

    Read(byte[] key, int first, int last) {
      super(key);
      this.first = first;
      this.last = last;
    }

    public static Read all(String key) {
      return new Read(Bytes.text(key), 0, -1);
    }

    public static Read of(byte[] key, int offset, int length) {
      return new Read(key, offset, offset + length - 1);
    }
  }

  /** Runs a script. */
  public static final class Run extends Request {
    public final Script script;
    private final List<byte[]> arguments;

    /** Whether the source goes along, for a server that does not know the digest. */
    public boolean withSource;

    /** Whether replicas must confirm it, where the user has asked for that. */
    public boolean needsReplicas;

    public Run(Script script, byte[] key, List<byte[]> arguments) {
      super(key);
      this.script = script;
      this.arguments = arguments;
    }

    public static Run of(Script script, String key, byte[]... arguments) {
      return new Run(script, Bytes.text(key), List.of(arguments));
    }

    /**
     * Notes a send, and returns its arguments. The last is the call's age: 0 if it cannot have run
     * before, and otherwise the microseconds since it first might have.
     */
    public List<byte[]> argumentsToSend() {
      noteSend();
      List<byte[]> all = new ArrayList<>(arguments.size() + 1);
      all.addAll(arguments);
      all.add(Bytes.decimal(mayHaveRunTwice() ? 1 + ageMicros() : 0));
      return all;
    }
  }

  /** Waits until replicas have what its connection wrote. The key only picks the cluster node. */
  public static final class Wait extends Request {
    public final int replicas;
    public final long timeoutMillis;

    Wait(byte[] key, int replicas, long timeoutMillis) {
      super(key);
      this.replicas = replicas;
      this.timeoutMillis = timeoutMillis;
    }
  }

  /** Forgets the outcome of the last round trip, before another. */
  final void reset() {
    reply = null;
    failure = null;
    trips++;
    sendsInThisTrip = 0;
  }

  /** Must be called each time that the command goes out, or might. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread sends it at a time.
  public final void noteSend() {
    if (chancesToRun == 0) {
      firstSentNanos = System.nanoTime();
    }
    sendsInThisTrip++;
    chancesToRun++;
  }

  public final void answer(byte[] bytes) {
    reply = bytes;
    failure = null;
  }

  public final void fail(RedisFilterException reason) {
    reply = null;
    failure = reason;
  }

  /** Like {@link #fail}, for an error that Redis gave in reply to this very command. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread sends it at a time.
  public final void refuse(RedisFilterException reason) {
    chancesToRun = Math.max(0, chancesToRun - 1);
    fail(reason);
  }

  public final boolean isAnswered() {
    return reply != null;
  }

  public final byte[] reply() {
    return Objects.requireNonNull(reply);
  }

  final @Nullable RedisFilterException failure() {
    return failure;
  }

  public final boolean mayHaveRun() {
    return chancesToRun > 0;
  }

  public final boolean mayHaveRunTwice() {
    return chancesToRun > 1;
  }

  /** Returns whether it left its place in the pipeline, through a redirect or a reconnection. */
  final boolean wasRerouted() {
    return sendsInThisTrip > 1;
  }

  /** Returns whether it ran in the place that it had in its first pipeline. */
  public final boolean keptItsPlace() {
    return trips == 1 && !wasRerouted();
  }

  public final long ageMicros() {
    return TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - firstSentNanos);
  }
}

package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One stage's keys in Redis, and what is done to all of them at once. */
public record Shards(
    Dispatcher dispatcher,
    RollbackDetector detector,
    Stage stage,
    AtomicReferenceArray<Shard> known) {
  /** Redis runs a pipeline without a break, and a request may cost it two milliseconds. */
  public static final int SLOW_REQUESTS = 4;

  private static final int QUICK_REQUESTS = 256;

  public Shard get(int index) {
    if (known.get(index) == null) {
      known.compareAndSet(index, null, new Shard(detector, stage, index));
    }
    return known.get(index);
  }

  public List<Shard> all() {
    return IntStream.range(0, stage.shards()).mapToObj(this::get).toList();
  }

  /**
   * Makes the shards that are missing, and returns the id that each now has.
   *
   * @param id the stage's, or another if they must not count as whole until {@link #activate}
   */
  public Step<Map<Shard, Long>> allocate(long id, long deadline) {
    Map<Shard, Long> ids = new HashMap<>();
    return each(
            all(),
            SLOW_REQUESTS,
            shard -> shard.runAs(id, Script.ALLOCATE, Bytes.decimal(deadline)),
            (shard, reply) -> ids.put(shard, Bytes.word(shard.expect(reply, Long.BYTES), 0)))
        .map(done -> ids);
  }

  /** Gives the stage's id to each shard that still has the id that {@link #allocate} found. */
  Step<Nothing> activate(Map<Shard, Long> ids) {
    return each(
        shard -> shard.run(Script.ACTIVATE, Bytes.word(Objects.requireNonNull(ids.get(shard)))));
  }

  /** Raises the mark of every shard that is left; a lost one fails its users by itself. */
  Step<Nothing> mark(long mark) {
    return each(shard -> shard.run(Script.MARK, Bytes.decimal(mark)));
  }

  Step<Nothing> flag(boolean rolledBack) {
    return each(shard -> shard.run(Script.FLAG, Bytes.decimal(rolledBack ? 1 : 0)));
  }

  public Step<Nothing> raiseTally(Function<Shard, Long> tally) {
    return each(shard -> shard.run(Script.TALLY, Bytes.decimal(tally.apply(shard))));
  }

  /** Raises the shards' horizon, and has them expire at that or at a deadline; 0 is never. */
  public Step<Nothing> expire(long deadline, long horizon) {
    return each(shard -> shard.run(Script.EXPIRE, Bytes.decimal(deadline), Bytes.decimal(horizon)));
  }

  Step<Nothing> delete() {
    return each(shard -> shard.run(Script.DELETE));
  }

  /** Reads every header, or reports a shard lost. */
  public Step<List<ShardHeader>> headers() {
    return headers(false);
  }

  /** Reads the headers of the shards that are left. */
  Step<List<ShardHeader>> remainingHeaders() {
    return headers(true);
  }

  private Step<List<ShardHeader>> headers(boolean skipLost) {
    Map<Shard, Shard.Look> looks = new HashMap<>();
    List<ShardHeader> headers = new ArrayList<>();
    return each(
            all(),
            QUICK_REQUESTS,
            shard -> {
              looks.put(shard, shard.look());
              return shard.readHeader();
            },
            (shard, reply) -> {
              if (!skipLost || ShardHeader.isOf(stage, reply.reply())) {
                headers.add(Objects.requireNonNull(looks.get(shard)).at(reply));
              }
            })
        .map(done -> headers);
  }

  public Step<Long> countSetBits() {
    long[] set = {0};
    return each(
            all(),
            SLOW_REQUESTS,
            shard -> shard.run(Script.COUNT, Bytes.decimal(shard.dataAt)),
            (shard, reply) -> set[0] += Bytes.parseDecimal(shard.expect(reply, 1)))
        .map(done -> set[0]);
  }

  /** Returns a range of one shard's data, blocking. */
  public byte[] read(Shard shard, int offset, int length) {
    Shard.Look look = shard.look();
    Read header = shard.readHeader();
    Read data = shard.readData(offset, length);
    dispatcher.run(dispatcher.send(List.of(header, data)));
    boolean rolledBack = look.at(header).isFlagged() || detector.hasUnpublished();
    if (rolledBack && dispatcher.options().failOnRollback()) {
      throw Failures.ofRollback(detector.names.filter());
    }
    return shard.expect(data, length);
  }

  /** Hands over each shard's data in turn, blocking. */
  public <X extends Exception> void readAll(DataSink<X> sink) throws X {
    for (Shard shard : all()) {
      sink.accept(shard, read(shard, 0, shard.size));
    }
  }

  /** Takes a shard's data. */
  public interface DataSink<X extends Exception> {
    void accept(Shard shard, byte[] data) throws X;
  }

  private Step<Nothing> each(Function<Shard, Request> request) {
    return each(all(), QUICK_REQUESTS, request, (shard, reply) -> {});
  }

  private Step<Nothing> each(
      List<Shard> shards,
      int perTrip,
      Function<Shard, Request> request,
      BiConsumer<Shard, Request> handler) {
    if (shards.isEmpty()) {
      return Step.done();
    }
    List<Request> requests = shards.stream().limit(perTrip).map(request).toList();
    return dispatcher
        .send(requests)
        .andThen(
            () -> {
              for (int i = 0; i < requests.size(); i++) {
                handler.accept(shards.get(i), requests.get(i));
              }
              return each(
                  shards.subList(requests.size(), shards.size()), perTrip, request, handler);
            });
  }
}

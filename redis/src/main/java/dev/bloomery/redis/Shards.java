package dev.bloomery.redis;

import dev.bloomery.redis.Request.Read;
import dev.bloomery.redis.Step.Nothing;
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
final class Shards {
  /** Redis runs a pipeline without a break, and a request may cost it two milliseconds. */
  static final int SLOW_REQUESTS = 4;

  private static final int QUICK_REQUESTS = 256;

  final Dispatcher dispatcher;
  final Witness witness;
  final Stage stage;
  private final AtomicReferenceArray<Shard> known;

  Shards(Dispatcher dispatcher, Witness witness, Stage stage, AtomicReferenceArray<Shard> known) {
    this.dispatcher = dispatcher;
    this.witness = witness;
    this.stage = stage;
    this.known = known;
  }

  Shard get(int index) {
    if (known.get(index) == null) {
      known.compareAndSet(index, null, new Shard(witness, stage, index));
    }
    return known.get(index);
  }

  List<Shard> all() {
    return IntStream.range(0, stage.shards()).mapToObj(this::get).toList();
  }

  /**
   * Makes the shards that are missing, and returns the id that each now has.
   *
   * @param id the stage's, or another if they must not count as whole until {@link #activate}
   */
  Step<Map<Shard, Long>> allocate(long id, long deadline) {
    Map<Shard, Long> ids = new HashMap<>();
    return each(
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

  Step<Nothing> raiseTally(Function<Shard, Long> tally) {
    return each(shard -> shard.run(Script.TALLY, Bytes.decimal(tally.apply(shard))));
  }

  /** Raises the shards' horizon, and has them expire at that or at a deadline; 0 is never. */
  Step<Nothing> expire(long deadline, long horizon) {
    return each(shard -> shard.run(Script.EXPIRE, Bytes.decimal(deadline), Bytes.decimal(horizon)));
  }

  Step<Nothing> delete() {
    return each(shard -> shard.run(Script.DELETE));
  }

  /** Reads every head, or reports a shard lost. */
  Step<List<Head>> heads() {
    return heads(false);
  }

  /** Reads the heads of the shards that are left. */
  Step<List<Head>> remainingHeads() {
    return heads(true);
  }

  private Step<List<Head>> heads(boolean skipLost) {
    Map<Shard, Shard.Look> looks = new HashMap<>();
    List<Head> heads = new ArrayList<>();
    return each(
            QUICK_REQUESTS,
            shard -> {
              looks.put(shard, shard.look());
              return shard.readHead();
            },
            (shard, reply) -> {
              if (!skipLost || Head.isOf(stage, reply.reply())) {
                heads.add(Objects.requireNonNull(looks.get(shard)).at(reply));
              }
            })
        .map(done -> heads);
  }

  Step<Long> countSetBits() {
    long[] set = {0};
    return each(
            SLOW_REQUESTS,
            shard -> shard.run(Script.COUNT, Bytes.decimal(shard.dataAt)),
            (shard, reply) -> set[0] += Bytes.parseDecimal(shard.expect(reply, 1)))
        .map(done -> set[0]);
  }

  /** Returns a range of one shard's data, blocking. */
  byte[] read(Shard shard, int offset, int length) {
    Shard.Look look = shard.look();
    Read head = shard.readHead();
    Read data = shard.readData(offset, length);
    dispatcher.run(dispatcher.send(List.of(head, data)));
    boolean rolledBack = look.at(head).isFlagged() || witness.hasUnpublished();
    if (rolledBack && dispatcher.options().failOnRollback()) {
      throw FilterLostException.ofRollback(witness.names.filter());
    }
    return shard.expect(data, length);
  }

  /** Hands over each shard's data in turn, blocking. */
  <X extends Exception> void readAll(DataSink<X> sink) throws X {
    for (Shard shard : all()) {
      sink.accept(shard, read(shard, 0, shard.size));
    }
  }

  /** Takes a shard's data. */
  interface DataSink<X extends Exception> {
    void accept(Shard shard, byte[] data) throws X;
  }

  private Step<Nothing> each(Function<Shard, Request> request) {
    return each(QUICK_REQUESTS, request, (shard, reply) -> {});
  }

  private Step<Nothing> each(
      int perTrip, Function<Shard, Request> request, BiConsumer<Shard, Request> handler) {
    return each(all(), perTrip, request, handler);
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

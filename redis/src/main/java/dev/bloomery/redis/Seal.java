package dev.bloomery.redis;

import dev.bloomery.redis.Request.Run;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The replication ids that the servers had when a rebuild began.
 *
 * <p>A server takes a new id whenever it may have lost writes, and no id comes back. So an answer
 * is whole if its server shows one of these afterwards. Unlike a {@link Witness}, this needs no
 * memory of the lost writes, and holds for a host that has only just started. The id of a server
 * with replicas ends in their number, as in {@code +2}: a primary that has been replaced keeps its
 * id for a while, but has lost the replica that took over.
 */
record Seal(String ids) {
  /** The name of the note that holds it in a generation's metadata. */
  static final String NOTE = "guard.servers";

  /** A node that none of these random keys falls on costs one more rebuild, and no wrong answer. */
  private static final int CLUSTER_PROBES = 1024;

  /** Enough random keys that a proxy sends some of them to different servers. */
  private static final int PROXY_PROBES = 64;

  static Seal of(Generation generation) {
    return new Seal(generation.spec().metadata().get(NOTE).orElse(""));
  }

  /** Asks the servers for the seal of a generation that is about to begin. */
  static Step<Seal> take(Lifecycle lifecycle) {
    long salt = Bytes.randomId();
    boolean cluster = lifecycle.dispatcher().transport().isCluster();
    List<Run> probes =
        IntStream.range(0, cluster ? CLUSTER_PROBES : PROXY_PROBES)
            .mapToObj(i -> Run.of(Script.HISTORY, lifecycle.names().shard(salt, i)))
            .toList();
    return lifecycle
        .dispatcher()
        .send(probes)
        .map(sent -> of(idsIn(probes).distinct().toList(), cluster))
        .recover(
            RedisFilterException.class,
            failure -> {
              throw failure.isRefusal("NOPERM")
                  ? new RedisFilterException(
                      "a guard needs the right +info, to notice restarts; " + failure.getMessage(),
                      failure)
                  : failure;
            });
  }

  private static Seal of(List<String> servers, boolean cluster) {
    if (!cluster && servers.size() > 1) {
      throw new RedisFilterException(
          "several Redis servers answer at this address, as behind a proxy such as twemproxy, so a"
              + " guard could not notice that one has restarted; connect to one server, Sentinel or"
              + " a Cluster, or keep the guard on the heap");
    }
    return new Seal(String.join(" ", servers));
  }

  boolean hadReplicas() {
    return ids.contains("+");
  }

  boolean isSameAs(Seal other) {
    return Set.of(ids.split(" ", -1)).equals(Set.of(other.ids.split(" ", -1)));
  }

  /**
   * Runs a step that reads, and tells whether the servers that answered it are the sealed ones. The
   * question rides at the end of each of its pipelines, and so adds no round trip.
   */
  <T, U> Step<U> check(Dispatcher dispatcher, Step<T> reading, BiFunction<T, Boolean, U> result) {
    List<Run> riders = new ArrayList<>(2);
    return withRiders(reading, dispatcher.transport().isCluster(), riders)
        .then(
            value ->
                dispatcher
                    .send(riders.stream().filter(rider -> !rider.isAnswered()).toList())
                    .map(sent -> result.apply(value, idsIn(riders).allMatch(this::has))));
  }

  private boolean has(String id) {
    return !id.equals("replica") && (ids.endsWith(id) || ids.contains(id + " "));
  }

  private static <T> Step<T> withRiders(Step<T> step, boolean cluster, List<Run> riders) {
    if (step instanceof Step.Pause<T> pause) {
      return new Step.Pause<>(
          pause.nanos(), ended -> withRiders(pause.sequel().after(ended), cluster, riders));
    }
    if (!(step instanceof Step.Send<T> send)) {
      return step;
    }
    List<Request> requests = new ArrayList<>(send.requests());
    List<Run> added =
        requests.stream()
            .limit(cluster ? requests.size() : 1)
            .map(request -> ByteBuffer.wrap(request.key))
            .distinct()
            .map(Seal::riderFor)
            .toList();
    requests.addAll(added);
    riders.addAll(added);
    return new Step.Send<>(
        requests, ended -> withRiders(send.sequel().after(ended), cluster, riders));
  }

  @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole key.
  private static Run riderFor(ByteBuffer key) {
    return new Run(Script.HISTORY, key.array(), List.of());
  }

  private static Stream<String> idsIn(List<Run> answered) {
    return answered.stream().map(run -> Bytes.parseText(run.reply()));
  }
}

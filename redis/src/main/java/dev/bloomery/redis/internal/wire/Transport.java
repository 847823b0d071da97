package dev.bloomery.redis.internal.wire;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** All that this module asks of a Redis client. */
public interface Transport {
  /**
   * Sends requests in a pipeline, following cluster redirects, and gives each its reply or its
   * failure. Those for one key run in order, unless they {@linkplain Request#wasRerouted are
   * rerouted}.
   */
  void exchange(List<? extends Request> requests);

  /** Like {@link #exchange}, but returns at once. */
  CompletableFuture<?> exchangeAsync(List<? extends Request> requests);

  boolean isCluster();

  /** Returns whether a {@link Request.Wait} gets a connection that no lookup is using. */
  boolean canWait();

  /** Returns a scanner of each node's keys. */
  List<Scanner> scanners();

  /** Lists one node's keys, blocking. */
  interface Scanner {
    /** The cursor that starts a scan, and that ends it. */
    String START = "0";

    /** The keys that one call looks through. */
    int PAGE = 1_000;

    /** Hands over the keys of one page that match a pattern, and returns the next cursor. */
    String scan(String cursor, String pattern, Consumer<String> found);
  }
}

package dev.bloomery.guard;

import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;

/**
 * One transaction's new keys, for code that cannot put its commit into a callback.
 *
 * <pre>{@code
 * try (WriteTicket<Long> ticket = guard.ticket()) {
 *   ticket.add(users.insert(name));
 *   ticket.confirm();
 *   connection.commit();
 * }
 * }</pre>
 *
 * <p>While it is open, no rebuild drops its keys. Any thread may use or close it.
 *
 * @param <K> the type of the keys
 */
public final class WriteTicket<K> implements AutoCloseable {
  final Thread opener = Thread.currentThread();
  final long openedAt = System.nanoTime();
  final CountDownLatch ended = new CountDownLatch(1);

  /** Whether its opener is inside a callback, and so cannot close it before that returns. */
  final boolean scoped;

  /** A time at which every generation had its keys. One begun later waits out a grace period. */
  volatile long coveredAt = openedAt;

  volatile boolean reportedLeaked;

  private final OpenTickets<K> tickets;
  private final Queue<List<K>> batches = new ConcurrentLinkedQueue<>();

  WriteTicket(OpenTickets<K> tickets, boolean scoped) {
    this.tickets = tickets;
    this.scoped = scoped;
  }

  /** Adds a key to the filter. If this throws, the key must not be committed. */
  public void add(K key) {
    addAll(List.of(key));
  }

  /** Like {@link #add}, for several keys. */
  public void addAll(Collection<? extends K> keys) {
    checkOpen();
    List<K> batch = List.copyOf(keys);
    // Listed first, so that a rebuild which starts during the add finds them.
    batches.add(batch);
    try {
      tickets.addToFilter.accept(batch);
    } catch (RuntimeException failure) {
      batches.remove(batch);
      throw failure;
    }
  }

  /**
   * Makes sure, just before the commit, that no other host's rebuild has dropped the keys. It costs
   * nothing unless this host has been stalled, or cut off from a shared filter, since they were
   * added. If this throws, they must not be committed.
   */
  public void confirm() {
    checkOpen();
    tickets.confirm(this);
  }

  /** Says that the transaction has ended, however it did. This never throws. */
  @Override
  public void close() {
    if (isOpen()) {
      tickets.close(this);
    }
  }

  boolean isOpen() {
    return ended.getCount() > 0;
  }

  List<K> keys() {
    return batches.stream().flatMap(List::stream).toList();
  }

  private void checkOpen() {
    if (!isOpen()) {
      throw new IllegalStateException("this ticket is closed; take one for each transaction");
    }
  }
}

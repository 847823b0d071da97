package dev.bloomery.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.bloomery.guard.Generations.Rebuild;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Keeps the keys of unfinished writes from falling between two generations.
 *
 * <p>This host's rebuild waits for them, and unlike with a read-write lock holds up no later write.
 * Another host's rebuild cannot see them and waits only for the grace period, so a thread adds the
 * keys of a long write again several times in each period.
 */
final class OpenTickets<K> {
  private static final int RENEWALS_PER_PERIOD = 4;
  private static final long SHORTEST_PAUSE_NANOS = MILLISECONDS.toNanos(10);

  final Consumer<List<K>> addToFilter;
  final LongAdder overdue = new LongAdder();
  final LongAdder leaked = new LongAdder();

  private final Generations<K> generations;
  private final long graceNanos;
  private final Consumer<RuntimeException> failures;
  private final AtomicBoolean renewing = new AtomicBoolean();

  /** The open tickets, and closed ones whose keys the filter is still owed. */
  private final Set<WriteTicket<K>> tickets = ConcurrentHashMap.newKeySet();

  OpenTickets(
      Generations<K> generations,
      Consumer<List<K>> addToFilter,
      long graceNanos,
      Consumer<RuntimeException> failures) {
    this.generations = generations;
    this.addToFilter = addToFilter;
    this.graceNanos = graceNanos;
    this.failures = failures;
  }

  WriteTicket<K> open(boolean scoped) {
    WriteTicket<K> ticket = new WriteTicket<>(this, scoped);
    tickets.add(ticket);
    startRenewing();
    return ticket;
  }

  void confirm(WriteTicket<K> ticket) {
    if (hasPassed(graceNanos / 2, ticket.coveredAt)) {
      addAgain(ticket);
    }
  }

  void close(WriteTicket<K> ticket) {
    ticket.ended.countDown();
    if (hasPassed(graceNanos, ticket.openedAt)) {
      overdue.increment();
    }
    try {
      if (hasPassed(graceNanos, ticket.coveredAt)) {
        addAgain(ticket);
      }
      tickets.remove(ticket);
    } catch (RuntimeException failure) {
      // Throwing would tell the caller that a committed write had failed. The renewer tries again.
      failures.accept(failure);
    }
  }

  /**
   * Waits for the tickets that are open now. The keys of one that outstays its welcome go into the
   * rebuild directly, so that it may commit at any time, or never.
   */
  void awaitEarlier(Rebuild<K> rebuild, Duration patience) throws InterruptedException {
    List<WriteTicket<K>> earlier = List.copyOf(tickets);
    Thread self = Thread.currentThread();
    if (earlier.stream().anyMatch(t -> t.scoped && t.isOpen() && t.opener.equals(self))) {
      throw new IllegalStateException("a rebuild inside a write would wait for itself");
    }
    for (WriteTicket<K> ticket : earlier) {
      long left = NANOSECONDS.convert(patience) - (System.nanoTime() - ticket.openedAt);
      if (!ticket.ended.await(left, NANOSECONDS)) {
        List<K> keys = ticket.keys();
        rebuild.addAll(keys);
        reportLeak(ticket, keys.size(), patience);
      }
    }
  }

  private void reportLeak(WriteTicket<K> ticket, int keys, Duration patience) {
    if (!ticket.reportedLeaked) {
      ticket.reportedLeaked = true;
      leaked.increment();
      System.getLogger(LookupGuard.class.getName())
          .log(
              Level.WARNING,
              "a write ticket that thread {0} took has been open for over {1} ms and may have"
                  + " leaked; rebuilds no longer wait for it, and keep its {2} keys",
              ticket.opener.getName(),
              patience.toMillis(),
              keys);
    }
  }

  private void startRenewing() {
    if (graceNanos > 0 && !renewing.get() && !renewing.getAndSet(true)) {
      Thread renewer = new Thread(this::renewWhileAnyIsOpen, "bloomery-tickets");
      renewer.setDaemon(true);
      renewer.start();
    }
  }

  private void renewWhileAnyIsOpen() {
    long pause = Math.max(SHORTEST_PAUSE_NANOS, graceNanos / RENEWALS_PER_PERIOD);
    while (!tickets.isEmpty()) {
      LockSupport.parkNanos(pause);
      try {
        renew(tickets.stream().filter(ticket -> hasPassed(pause / 2, ticket.coveredAt)).toList());
      } catch (RuntimeException failure) {
        failures.accept(failure);
      }
    }
    renewing.set(false);
    if (!tickets.isEmpty()) {
      startRenewing();
    }
  }

  private void renew(List<WriteTicket<K>> due) {
    if (due.isEmpty()) {
      return;
    }
    long now = System.nanoTime();
    boolean calm = !mayBeRebuilding();
    for (WriteTicket<K> ticket : due) {
      boolean closed = !ticket.isOpen();
      // No rebuild can have both begun and ended within one grace period.
      if (calm && !hasPassed(graceNanos, ticket.coveredAt)) {
        ticket.coveredAt = now;
      } else {
        addAgain(ticket);
      }
      if (closed) {
        tickets.remove(ticket);
      }
    }
  }

  private boolean mayBeRebuilding() {
    try {
      return !(generations instanceof PlannedGenerations<K> planned)
          || planned.status().rebuilding();
    } catch (RuntimeException unknown) {
      return true;
    }
  }

  private void addAgain(WriteTicket<K> ticket) {
    long now = System.nanoTime();
    List<K> keys = ticket.keys();
    if (!keys.isEmpty()) {
      addToFilter.accept(keys);
    }
    ticket.coveredAt = now;
  }

  /** A filter without a grace period has no other host to race, so its time never runs out. */
  private boolean hasPassed(long nanos, long since) {
    return graceNanos > 0 && System.nanoTime() - since >= nanos;
  }
}

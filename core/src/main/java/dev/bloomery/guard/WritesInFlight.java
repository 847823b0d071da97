package dev.bloomery.guard;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/**
 * The writes that have started and not ended. Unlike with a read-write lock, a thread that waits
 * for them holds up no later write.
 */
final class WritesInFlight {
  record Ticket(Thread writer, CountDownLatch ended) {}

  private final Set<Ticket> tickets = ConcurrentHashMap.newKeySet();

  Ticket start() {
    Ticket ticket = new Ticket(Thread.currentThread(), new CountDownLatch(1));
    tickets.add(ticket);
    return ticket;
  }

  void end(Ticket ticket) {
    tickets.remove(ticket);
    ticket.ended.countDown();
  }

  /** Waits for the writes that started before this call. */
  void awaitEarlier() throws InterruptedException {
    List<Ticket> earlier = List.copyOf(tickets);
    if (earlier.stream().anyMatch(ticket -> ticket.writer.equals(Thread.currentThread()))) {
      throw new IllegalStateException("a rebuild inside a write would wait for itself");
    }
    for (Ticket ticket : earlier) {
      ticket.ended.await();
    }
  }
}

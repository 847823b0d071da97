package dev.bloomery.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.filters.FilterPlan;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 2, unit = MINUTES)
class TicketTest {
  private static final FilterPlan PLAN = FilterPlan.of(FilterKind.BLOOM, 1_000, 1e-9);

  private final Set<String> database = ConcurrentHashMap.newKeySet();
  private final LookupGuard<String> guard = LookupGuard.create(Keys.STRING, PLAN).trustFilter();
  private final Generations<String> store = new HeapGenerations<>(Keys.STRING, PLAN);
  private volatile boolean cutOff;

  private static boolean passes(LookupGuard<String> guard, String key) {
    return guard.lookup(key, asked -> asked) != null;
  }

  private LookupGuard<String> host() {
    return LookupGuard.over(
            new Generations<String>() {
              @Override
              public Answer ask(String key) {
                return store.ask(key);
              }

              @Override
              public void addAll(List<? extends String> keys) {
                if (cutOff) {
                  throw new IllegalStateException("cut off");
                }
                store.addAll(keys);
              }

              @Override
              public Rebuild<String> beginRebuild() {
                return store.beginRebuild();
              }

              @Override
              public Duration gracePeriod() {
                return Duration.ofMillis(40);
              }
            })
        .trustFilter();
  }

  private static void awaitPassing(LookupGuard<String> guard, String key) throws Exception {
    long before = guard.stats().passed();
    while (guard.stats().passed() == before) {
      guard.lookup(key, asked -> null);
      Thread.sleep(1);
    }
  }

  @Test
  void holdsUpARebuildUntilItIsClosed() throws Exception {
    FutureTask<Long> rebuild = new FutureTask<>(() -> guard.rebuild(database::forEach));
    try (WriteTicket<String> ticket = guard.ticket()) {
      ticket.add("row");
      new Thread(rebuild).start();
      assertThatThrownBy(() -> rebuild.get(100, MILLISECONDS)).isInstanceOf(TimeoutException.class);
      database.add("row");
    }
    assertThat(rebuild.get()).isOne();
    assertThat(passes(guard, "row")).isTrue();
    assertThat(guard.leakedTickets()).isZero();
  }

  @Test
  void isReportedOnceIfLeakedAndKeepsItsKeysThroughEveryRebuild() throws Exception {
    guard.setTicketPatience(Duration.ofMillis(10));
    WriteTicket<String> leaked = guard.ticket();
    leaked.add("late");
    guard.rebuild(database::forEach);
    guard.rebuild(database::forEach);
    assertThat(passes(guard, "late")).isTrue();
    assertThat(guard.leakedTickets()).isOne();

    leaked.close();
    guard.rebuild(database::forEach);
    assertThat(passes(guard, "late")).isFalse();
    assertThatIllegalStateException().isThrownBy(() -> leaked.add("later"));
  }

  @Test
  void outlastsAnotherHostsRebuildWhileStillOpen() throws Exception {
    try (WriteTicket<String> ticket = host().ticket()) {
      ticket.add("slow");
      LookupGuard<String> other = host();
      other.rebuild(database::forEach);
      awaitPassing(other, "slow");
      assertThat(passes(other, "nothing")).isFalse();
    }
  }

  @Test
  void refusesToConfirmWhileCutOffAndDeliversItsKeysAfterwards() throws Exception {
    LookupGuard<String> writer = host();
    LookupGuard<String> other = host();
    try (WriteTicket<String> ticket = writer.ticket()) {
      ticket.add("slow");
      cutOff = true;
      other.rebuild(database::forEach);
      assertThatThrownBy(ticket::confirm).hasMessage("cut off");
    }
    assertThat(writer.lastFailure()).isPresent();
    cutOff = false;
    awaitPassing(other, "slow");
  }
}

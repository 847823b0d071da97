package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.redis.testing.Await;
import dev.bloomery.spring.internal.config.Declarations;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;

class RebuildTest extends Fixture {
  private static String health(ApplicationContext context) throws Exception {
    Object indicator = context.getBean("bloomeryHealthIndicator");
    return GuardHealth.find().orElseThrow().indicatorType().getMethod("health").invoke(indicator)
        + "";
  }

  @Test
  void passesAndStaysUpUntilAFailingSourceWorks() throws Exception {
    AtomicBoolean broken = new AtomicBoolean(true);
    KeySource<Integer> source =
        keys -> {
          if (broken.get()) {
            throw new IllegalStateException("no table yet");
          }
          keys.accept(1);
        };
    ApplicationContext context =
        start(
            TRUSTING + "ids.keys=long ids.guard.source=all",
            beans -> beans.registerBean("all", KeySource.class, () -> source),
            Items.class);
    Await.until("it has failed", () -> kept(context).rebuildFailure != null);
    assertThat(health(context)).startsWith("UP").contains("not-loaded", "no table yet");
    assertThat(context.getBean(Items.class).find(1)).isPresent();

    broken.set(false);
    awaitRejecting(context);
    assertThat(context.getBean(Items.class).find(1)).isPresent();
  }

  @Test
  void rebuildsOnASchedule() {
    ApplicationContext context = loaded(start(IDS + "ids.guard.rebuild-every=1ms"));
    sql.execute("insert into item (id) values (7)");
    Await.until("it has the row", () -> guard(context).fill().orElseThrow().estimatedKeys() == 3);
  }

  @Test
  void triesARequestedRebuildAgainUntilItWorks() {
    ApplicationContext context = loaded(start(HEAP_IDS));
    sql.execute("alter table item rename to away");
    kept(context).requestRebuild();
    Await.until("it has failed", () -> kept(context).rebuildFailure != null);
    sql.execute("alter table away rename to item");
    Await.until("it is rebuilt", () -> kept(context).rebuilds.get() == 2);
  }

  @Test
  void growsWhenOverfullUnlessItsCapacityIsFixed() throws Exception {
    ApplicationContext growing = loaded(start(HEAP_IDS, Items.class));
    growing.getBean(Items.class).insertAll(LongStream.range(10, 1_510).toArray());
    ApplicationContext fixed = start(HEAP_IDS + "ids.guard.fixed-capacity=true");
    Await.until("it says so", () -> health(fixed).contains("overfull=true"));
    Await.until("it has grown", () -> guard(growing).fill().orElseThrow().capacity() > 2_000);
    assertThat(guard(fixed).fill().orElseThrow().capacity()).isEqualTo(1_000);
  }

  @Test
  void isSeenInMetersAndRebuiltThroughTheEndpoint() {
    ApplicationContext context = loaded(start(HEAP_IDS, Items.class));
    MeterRegistry meters = new SimpleMeterRegistry();
    context.getBean(GuardMetrics.class).bindTo(meters);
    BloomeryEndpoint endpoint =
        new BloomeryEndpoint(
            new Declarations(context.getEnvironment()), context.getBean(Guards.class));
    sql.execute("insert into item (id) values (7)");
    assertThat(context.getBean(Items.class).find(7)).isEmpty();

    endpoint.rebuild("ids");
    Await.until("it is measured", () -> meters.get("bloomery.guard.keys").gauge().value() == 3);
    Await.until(
        "it is timed", () -> meters.get("bloomery.guard.rebuilds").functionTimer().count() == 2);
    assertThat(context.getBean(Items.class).find(7)).isPresent();
    assertThat(
            meters
                .get("bloomery.guard.lookups")
                .tag("outcome", "rejected")
                .functionCounter()
                .count())
        .isOne();
    assertThat(endpoint.filters().toString()).contains("home=heap", "state=guarding", "passed=1");
    assertThatThrownBy(() -> endpoint.rebuild("idz")).hasMessageContaining("no guard");
  }
}

package dev.bloomery.example;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.spring.BloomeryAutoConfiguration;
import dev.bloomery.spring.GuardedLookup;
import dev.bloomery.spring.KeySource;
import dev.bloomery.spring.WritesKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The time of a call to an empty method, with and without each annotation, on one thread. */
public final class CallBenchmark {
  private static final int KEYS = 1 << 18;
  private static final int BATCH = 64;
  private static final int WARM_ROUNDS = 5;
  private static final int ROUNDS = 5;
  private static final long TURN_NANOS = MILLISECONDS.toNanos(150);

  public record Request(long id) {}

  /** Methods that do nothing, behind guards that trust their filters and so need no database. */
  static class Methods {
    @GuardedLookup("ids")
    public boolean byId(long id) {
      return id < KEYS;
    }

    @GuardedLookup(value = "ids", key = "#request.id")
    public boolean byRequest(Request request) {
      return true;
    }

    @GuardedLookup("exact")
    public boolean byText(String email) {
      return true;
    }

    @GuardedLookup("folded")
    public boolean byFoldedText(String email) {
      return true;
    }

    @GuardedLookup("shared")
    public boolean inRedis(long id) {
      return id < KEYS;
    }

    @WritesKeys("ids")
    public boolean write(long id) {
      return true;
    }
  }

  /** Its call says whether the answer was the expected one. */
  private record Case(String name, LongPredicate call, Samples nanos) {
    Case(String name, LongPredicate call) {
      this(name, call, new Samples());
    }
  }

  private CallBenchmark() {}

  public static void main(String[] arguments) {
    try (RedisServer redis = RedisServer.start();
        var context = start(redis)) {
      List<Case> cases = casesOf(context.getBean(Methods.class));
      for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
        for (Case one : cases) {
          double nanos = time(one);
          if (round >= 0) {
            one.nanos.add(nanos);
          }
        }
      }
      for (String name : List.of("ids", "shared")) {
        GuardStats stats = context.getBean(name, LookupGuard.class).stats();
        if (stats.unconfirmed() + stats.failedOpen() + stats.notLoaded() > stats.rejected() / 50) {
          throw new IllegalStateException("'" + name + "' was out of action: " + stats);
        }
      }
      System.out.println("| Call to an empty method | ns |\n|---|--:|");
      cases.forEach(one -> System.out.println("| " + one.name + " | " + one.nanos + " |"));
    }
  }

  private static List<Case> casesOf(Methods guarded) {
    Methods plain = new Methods();
    String[] emails =
        LongStream.range(0, KEYS).mapToObj(CallBenchmark::email).toArray(String[]::new);
    return List.of(
        new Case("No annotation", plain::byId),
        new Case("`@GuardedLookup`, heap, rejected", i -> !guarded.byId(KEYS + i)),
        new Case("`@GuardedLookup`, heap, passed", guarded::byId),
        new Case("The same, with a key of `#request.id`", i -> guarded.byRequest(new Request(i))),
        new Case("The same, with an email as exact text", i -> guarded.byText(emails[(int) i])),
        new Case("The same, as folded text", i -> guarded.byFoldedText(emails[(int) i])),
        new Case("`@WritesKeys`, heap", guarded::write),
        new Case("`@GuardedLookup`, Redis on loopback, rejected", i -> !guarded.inRedis(KEYS + i)));
  }

  private static String email(long id) {
    return "Customer" + id + "@example.org";
  }

  private static double time(Case one) {
    long start = System.nanoTime();
    long calls = 0;
    long expected = 0;
    do {
      for (int i = 0; i < BATCH; i++) {
        expected += one.call.test(calls++ % KEYS) ? 1 : 0;
      }
    } while (System.nanoTime() - start < TURN_NANOS);
    if (expected < 0.98 * calls) {
      throw new IllegalStateException(one.name + ": " + expected + " right answers of " + calls);
    }
    return (double) (System.nanoTime() - start) / calls;
  }

  private static AnnotationConfigApplicationContext start(RedisServer redis) {
    Map<String, Object> properties = new HashMap<>();
    declare(properties, "ids", "keys=long guard.source=allIds guard.single-instance=true");
    declare(properties, "exact", "equality=exact guard.source=all guard.single-instance=true");
    declare(properties, "folded", "equality=folded guard.source=all guard.single-instance=true");
    declare(
        properties,
        "shared",
        "keys=long home=redis guard.source=allIds guard.grace=100ms guard.timeout=5s");
    KeySource<Long> ids = keys -> LongStream.range(0, KEYS).forEach(keys::accept);
    KeySource<String> emails = keys -> ids.forEachKey(id -> keys.accept(email(id)));

    var context = new AnnotationConfigApplicationContext();
    context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("p", properties));
    context.register(BloomeryAutoConfiguration.class, Methods.class);
    context.registerBean("allIds", KeySource.class, () -> ids);
    context.registerBean("all", KeySource.class, () -> emails);
    context.registerBean(
        LettuceConnectionFactory.class,
        () -> new LettuceConnectionFactory(RedisServer.HOST, redis.port()));
    context.refresh();
    for (LookupGuard<?> guard : context.getBeansOfType(LookupGuard.class).values()) {
      Await.until("the guard is loaded", () -> guard.status().loaded());
    }
    return context;
  }

  private static void declare(Map<String, Object> properties, String name, String settings) {
    for (String setting : (settings + " guard.confirm=false").split(" ", -1)) {
      String[] parts = setting.split("=", 2);
      properties.put("bloomery.filters." + name + "." + parts[0], parts[1]);
    }
  }
}

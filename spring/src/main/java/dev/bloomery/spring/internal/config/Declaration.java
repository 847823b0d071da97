package dev.bloomery.spring.internal.config;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.spelling.Parse;
import dev.bloomery.internal.spelling.Span;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.spring.internal.config.BloomeryProperties.Equality;
import dev.bloomery.spring.internal.config.BloomeryProperties.Filter;
import dev.bloomery.spring.internal.config.BloomeryProperties.Guard;
import dev.bloomery.spring.internal.config.BloomeryProperties.Home;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One filter's properties, read and checked against each other. */
public final class Declaration {
  private static final long DEFAULT_CAPACITY = 1_000_000;
  private static final double DEFAULT_RATE = 1e-9;

  /** A guard's false positive costs only a query. */
  private static final double DEFAULT_GUARD_RATE = 0.001;

  /** A guard's properties, with its durations read. */
  public record GuardSettings(
      Guard given,
      @Nullable Duration rebuildEvery,
      Duration confirmEvery,
      Duration confirmTimeout,
      Duration grace,
      Duration timeout,
      Duration writeTimeout) {}

  public final String name;
  public final Home home;
  public final KeyConverter<?> keys;
  public final FilterPlan plan;

  public final @Nullable GuardSettings guard;
  private final Filter given;

  Declaration(String name, Filter given) {
    this.name = name;
    this.given = given;
    this.home = given.home();
    this.keys = readKeys();
    this.plan = readPlan();
    if (plan.can(Ability.EXACT) && keys.type() != Long.class) {
      throw wrong("keys", "a " + plan.variant() + " holds long keys", "Set it to long.");
    }
    checkHome();
    this.guard = given.guard() == null ? null : readGuard(given.guard());
  }

  public Path path() {
    return read("path", () -> Path.of(Objects.requireNonNull(given.path())));
  }

  public String redisName() {
    return Objects.requireNonNullElse(given.redisName(), name);
  }

  /** Returns whether the filter takes text in another case for the same key. */
  public boolean foldsCase() {
    return keys.type() == String.class && !keys.isExactText();
  }

  public boolean toleratesLoss() {
    return given.tolerateLoss();
  }

  public boolean statesRate() {
    return given.rate() != null;
  }

  public SetupException wrong(String property, String problem, String wayOut) {
    return new SetupException("bloomery.filters." + name + "." + property, problem, wayOut);
  }

  /** Blames a property for whatever argument a reader refuses. */
  public <T> T read(String property, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException refusal) {
      throw wrong(property, String.valueOf(refusal.getMessage()), "Correct the property.");
    }
  }

  private KeyConverter<?> readKeys() {
    KeyConverter<?> type =
        read("keys", () -> KeyConverter.named(given.keys(), given.guard() != null));
    if (!type.isExactText() && given.equality() != null) {
      throw wrong("equality", "only text keys have a choice of equality", "Remove it.");
    }
    if (type.isExactText() && given.equality() == null && given.guard() != null) {
      throw wrong(
          "equality",
          "a guard of text keys must compare them as the database does",
          "Set it to folded if the column or the query ignores case, accents or trailing spaces,"
              + " or if in doubt, and otherwise to exact. For other keys, set keys.");
    }
    return given.equality() == Equality.FOLDED ? KeyConverter.ofText(FoldedText.KEYS) : type;
  }

  private FilterPlan readPlan() {
    String windowText = given.window();
    Span window = windowText == null ? null : read("window", () -> Parse.span(windowText));
    FilterVariant kind = readKind(window);
    long capacity = readCapacity(kind, window);
    String rateText = given.rate();
    double usual = given.guard() == null ? DEFAULT_RATE : DEFAULT_GUARD_RATE;
    double rate = rateText == null ? usual : read("rate", () -> Parse.rate(rateText));
    read("rate", () -> FilterPlan.of(kind, 1, rate));
    FilterPlan sized = read("capacity", () -> FilterPlan.of(kind, capacity, rate));
    return window instanceof Span.Time time
        ? read("window", () -> sized.withWindow(time.duration()))
        : sized;
  }

  private FilterVariant readKind(@Nullable Span window) {
    String named = given.kind();
    if (named == null) {
      return FilterVariant.of(window == null ? FilterKind.BLOOM : FilterKind.WINDOW);
    }
    FilterVariant kind = read("kind", () -> FilterVariant.named(named.strip()));
    if (window != null && !kind.can(Ability.FORGET)) {
      throw wrong("window", "a " + kind + " filter has no window", "Remove it, or remove kind.");
    }
    return kind;
  }

  private long readCapacity(FilterVariant kind, @Nullable Span window) {
    String text = given.capacity();
    Long capacity = text == null ? null : read("capacity", () -> Parse.count(text));
    if (window instanceof Span.Keys count) {
      if (capacity != null && capacity != count.count()) {
        throw wrong("capacity", "a window of so many keys is its own capacity", "Remove it.");
      }
      return count.count();
    }
    boolean canOverfill = kind.can(Ability.ADD) && !kind.can(Ability.GROW);
    if (capacity == null && canOverfill && window == null && given.guard() == null) {
      throw wrong(
          "capacity",
          "a " + kind + " filter needs one",
          "Set it to the number of keys, such as 1M, or set kind to growing or scalable.");
    }
    return capacity == null ? DEFAULT_CAPACITY : capacity;
  }

  private void checkHome() {
    if (home == Home.FILE && given.guard() != null) {
      throw wrong(
          "home",
          "a guard is filled at every start, since a file may lack rows that were written meanwhile",
          "Set it to heap or redis.");
    }
    if ((home == Home.FILE) != (given.path() != null)) {
      throw wrong("path", "it goes with home: file, which needs it", "Set both or neither.");
    }
    if (home != Home.REDIS && given.redisName() != null) {
      throw wrong("redis-name", "it goes with home: redis", "Set home, or remove it.");
    }
    if (home != Home.FILE && !plan.can(Ability.ADD)) {
      throw wrong(
          "kind",
          "a " + plan.variant() + " filter takes no keys once it is built",
          "Choose another kind, or build a file with the command and set home to file.");
    }
    long heap = Runtime.getRuntime().maxMemory();
    if (home == Home.HEAP && plan.bytes() > heap) {
      throw wrong(
          "capacity",
          "the filter needs %d MiB, and the heap holds %d"
              .formatted(plan.bytes() >> 20, heap >> 20),
          "Lower it, raise -Xmx, or set another home.");
    }
    if (home == Home.REDIS && given.guard() != null && plan.kind() != FilterKind.BLOOM) {
      throw wrong("kind", "a guard in Redis is a bloom filter, which it resizes", "Remove it.");
    }
    if (home == Home.REDIS && !RedisFilters.kinds().contains(plan.kind())) {
      throw wrong(
          "kind",
          "Redis holds no " + plan.variant() + " filter",
          "Set it to one of " + RedisFilters.kinds() + ".");
    }
  }

  private GuardSettings readGuard(Guard guard) {
    if ((guard.query() == null) == (guard.source() == null)) {
      throw wrong(
          "guard.query",
          "a guard needs one list of all its keys",
          "Set either guard.query to SQL, or guard.source to the name of a KeySource bean.");
    }
    checkConfirming(guard);
    Duration every = duration("guard.confirm-every", guard.confirmEvery());
    Duration patience = duration("guard.confirm-timeout", guard.confirmTimeout());
    if (patience.compareTo(every) <= 0) {
      throw wrong(
          "guard.confirm-timeout",
          "misses would give up before their query",
          "Raise it above confirm-every.");
    }
    boolean never = guard.rebuildEvery().strip().equalsIgnoreCase("never");
    return new GuardSettings(
        guard,
        never ? null : duration("guard.rebuild-every", guard.rebuildEvery()),
        every,
        patience,
        duration("guard.grace", guard.grace()),
        duration("guard.timeout", guard.timeout()),
        duration("guard.write-timeout", guard.writeTimeout()));
  }

  private void checkConfirming(Guard guard) {
    if (guard.confirmQuery() != null && guard.confirmer() != null) {
      throw wrong("guard.confirmer", "there is a confirm-query too", "Remove one.");
    }
    if (guard.confirm()
        && guard.query() == null
        && guard.confirmQuery() == null
        && guard.confirmer() == null) {
      throw wrong(
          "guard.confirmer",
          "a KeySource cannot tell whether a key has been written since it was listed",
          "Set this to the name of a LookupGuard.Confirmer bean, or set guard.confirm-query to SQL"
              + " such as: select id from customer where id in (:keys)");
    }
    if (!guard.confirm() && home == Home.HEAP && !guard.singleInstance()) {
      throw wrong(
          "guard.single-instance",
          "a guard on the heap that does not confirm would hide the rows that another instance"
              + " writes",
          "Remove guard.confirm, or set home to redis. Or set this to true if no other process ever"
              + " writes these keys, not even during a deployment.");
    }
  }

  private Duration duration(String property, String text) {
    return Parse.duration(text)
        .orElseThrow(
            () ->
                wrong(
                    property,
                    "'" + text + "' is not a time of 1 ms or more",
                    "Write one such as 100ms, 30s, 10min, 2h or 7d."));
  }
}

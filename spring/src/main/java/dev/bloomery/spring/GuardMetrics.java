package dev.bloomery.spring;

import dev.bloomery.FilterStats;
import dev.bloomery.guard.GuardStats;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.springframework.beans.factory.ObjectProvider;

/** The guards' meters. They read counts that are kept anyway, so a lookup pays nothing for them. */
record GuardMetrics(ObjectProvider<Guards> guards) implements MeterBinder {
  private static final String PREFIX = "bloomery.guard.";

  @Override
  public void bindTo(MeterRegistry registry) {
    for (ManagedGuard<?> managed : guards.getObject().all()) {
      new Meters(registry, managed, Tags.of("name", managed.declared.name)).register();
    }
  }

  private record Meters(MeterRegistry registry, ManagedGuard<?> managed, Tags tags) {
    void register() {
      lookups("rejected", GuardStats::rejected);
      lookups("passed", GuardStats::passed);
      lookups("not-loaded", GuardStats::notLoaded);
      lookups("failed-open", GuardStats::failedOpen);
      lookups("unconfirmed", GuardStats::unconfirmed);
      counter("confirming.queries", tags, it -> it.guard.stats().confirmingQueries());
      counter("passed.absent", tags, it -> it.guard.stats().passedButAbsent());
      counter("wrong.rejections", tags, it -> it.guard.wrongRejections());
      counter("leaked.tickets", tags, it -> it.guard.leakedTickets());
      counter("failed.rebuilds", tags, it -> it.failedRebuilds.get());
      measured("fill", FilterStats::fill);
      measured("rate", FilterStats::currentRate);
      measured("keys", FilterStats::estimatedKeys);
      measured("capacity", FilterStats::capacity);
      gauge("loaded", it -> GuardReport.isLoaded(it) ? 1 : 0);
      FunctionTimer.builder(
              PREFIX + "rebuilds",
              managed,
              it -> it.rebuilds.get(),
              it -> it.rebuildNanos.get(),
              TimeUnit.NANOSECONDS)
          .tags(tags)
          .register(registry);
    }

    private void lookups(String outcome, ToDoubleFunction<GuardStats> count) {
      counter("lookups", tags.and("outcome", outcome), it -> count.applyAsDouble(it.guard.stats()));
    }

    private void counter(String name, Tags all, ToDoubleFunction<ManagedGuard<?>> count) {
      FunctionCounter.builder(PREFIX + name, managed, count::applyAsDouble)
          .tags(all)
          .register(registry);
    }

    private void measured(String name, ToDoubleFunction<FilterStats> figure) {
      gauge(
          name,
          it -> {
            FilterStats fill = it.fill;
            return fill == null ? Double.NaN : figure.applyAsDouble(fill);
          });
    }

    private void gauge(String name, ToDoubleFunction<ManagedGuard<?>> value) {
      Gauge.builder(PREFIX + name, managed, value::applyAsDouble).tags(tags).register(registry);
    }
  }
}

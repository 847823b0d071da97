package dev.bloomery.spring;

import dev.bloomery.redis.RedisFilters;
import dev.bloomery.spring.internal.config.Declaration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.util.ClassUtils;

/** Reaches the application's Redis. This class also loads without Spring Data Redis. */
final class RedisAccess implements SmartLifecycle {
  private static final String FACTORY =
      "org.springframework.data.redis.connection.RedisConnectionFactory";
  private static final int START_UP_SECONDS = 5;

  private final BeanFactory beans;
  private @Nullable RedisLink link;
  private @Nullable RedisFilters filters;
  private volatile boolean running;

  RedisAccess(BeanFactory beans) {
    this.beans = beans;
  }

  synchronized RedisFilters filtersFor(Declaration declared) {
    if (filters == null) {
      if (!ClassUtils.isPresent(FACTORY, RedisAccess.class.getClassLoader())) {
        throw declared.wrong(
            "home",
            "redis needs Spring Data Redis",
            "Add spring-boot-starter-data-redis to the dependencies.");
      }
      link = RedisLink.of(beans, declared);
      filters = RedisFilters.deferred(link);
    }
    return filters;
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public synchronized void stop() {
    running = false;
    if (link != null) {
      link.forget();
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** It stops last, and so after the connection factory. */
  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }

  /** Opens a filter if Redis answers soon. Only a filter that is not as declared stops start-up. */
  static void tryAtStartUp(Declaration declared, Runnable opening) {
    try {
      CompletableFuture.runAsync(opening, Daemons.onePerTask("open"))
          .get(START_UP_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException failure) {
      if (failure.getCause() instanceof IllegalArgumentException mismatch) {
        throw declared.wrong(
            "redis-name",
            String.valueOf(mismatch.getMessage()),
            "Make the properties match the filter in Redis, or set another name.");
      }
      LogFactory.getLog(RedisAccess.class)
          .warn(
              "Starting without Redis for '%s': %s"
                  .formatted(
                      declared.name,
                      failure.getCause() == null ? "no answer" : failure.getCause().getMessage()));
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
  }
}

package dev.bloomery.spring.internal.config;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * The properties under {@code bloomery}. Values are spelled as on the command line.
 *
 * @param filters Filters and guards by name. Each is a bean of that name.
 */
@ConfigurationProperties("bloomery")
public record BloomeryProperties(@DefaultValue Map<String, Filter> filters) {
  /**
   * One filter.
   *
   * @param kind Kind of filter, such as bloom, growing, scalable, window or cuckoo. The default is
   *     bloom, or window if one is given.
   * @param keys Type of the keys: text, long, int, hex, uuid, word, url, email, domain or ip.
   * @param equality When two text keys are the same. A guard of text keys must state it.
   * @param capacity Number of keys, such as 1M. For a guard it is the least size.
   * @param rate Highest rate of false positives, such as 0.1%. The default is 0.1% for a guard, and
   *     otherwise 1e-9.
   * @param window How long keys are remembered: a number of keys, or a time such as 10min.
   * @param home Where the filter lives.
   * @param path File of a filter whose home is file.
   * @param redisName Name in Redis. The default is the filter's own.
   * @param tolerateLoss Whether a filter that is known to have lost keys is used all the same.
   * @param guard Makes the filter a LookupGuard.
   */
  public record Filter(
      @Nullable String kind,
      @DefaultValue("text") String keys,
      @Nullable Equality equality,
      @Nullable String capacity,
      @Nullable String rate,
      @Nullable String window,
      @DefaultValue("heap") Home home,
      @Nullable String path,
      @Nullable String redisName,
      boolean tolerateLoss,
      @Nullable Guard guard) {}

  /**
   * What makes a filter a guard.
   *
   * @param query SQL whose first column lists every key.
   * @param source Name of the KeySource bean that lists every key, in place of a query.
   * @param confirm Whether the database confirms each miss. Otherwise every write must be marked.
   * @param confirmQuery SQL that lists which of some keys exist, with "in (:keys)". The default is
   *     derived from the query.
   * @param confirmer Name of a LookupGuard.Confirmer bean, in place of a confirming query.
   * @param confirmEvery Least time between two confirming queries.
   * @param confirmTimeout How long a miss waits to be confirmed before it passes.
   * @param singleInstance States that only this process writes the keys, as a heap guard needs if
   *     it does not confirm.
   * @param shadow Whether to reject nothing, and count the rejections that would have been wrong.
   * @param rebuildEvery Age at which the filter is rebuilt, or never.
   * @param fixedCapacity Whether to keep the declared capacity, however many keys there are.
   * @param grace How long a rebuild in Redis waits for the writes of other instances.
   * @param timeout How long a lookup waits for Redis before it passes.
   * @param writeTimeout How long a write waits for Redis, if the guard does not confirm.
   */
  public record Guard(
      @Nullable String query,
      @Nullable String source,
      @DefaultValue("true") boolean confirm,
      @Nullable String confirmQuery,
      @Nullable String confirmer,
      @DefaultValue("2ms") String confirmEvery,
      @DefaultValue("1s") String confirmTimeout,
      boolean singleInstance,
      boolean shadow,
      @DefaultValue("1d") String rebuildEvery,
      boolean fixedCapacity,
      @DefaultValue("5s") String grace,
      @DefaultValue("100ms") String timeout,
      @DefaultValue("2s") String writeTimeout) {
    /** An empty value is none, which is how a profile takes one back. */
    public Guard {
      query = StringUtils.hasText(query) ? query : null;
      source = StringUtils.hasText(source) ? source : null;
      confirmQuery = StringUtils.hasText(confirmQuery) ? confirmQuery : null;
      confirmer = StringUtils.hasText(confirmer) ? confirmer : null;
    }
  }

  /** Where a filter lives. */
  public enum Home {
    /** In this process. */
    HEAP,
    /** In a file that outlives the process. */
    FILE,
    /** In the application's Redis, shared by all instances. */
    REDIS
  }

  /** When two text keys are the same. */
  public enum Equality {
    /** When their characters are. */
    EXACT,
    /** When they differ at most in case, accents, width, and spaces at their ends. */
    FOLDED
  }
}

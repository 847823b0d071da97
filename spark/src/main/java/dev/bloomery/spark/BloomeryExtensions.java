package dev.bloomery.spark;

import dev.bloomery.spark.internal.lookup.SqlFunctions;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Gives SQL the function {@code bloomery_contains(path, key[, key...])}, which answers as {@link
 * SparkFilters#contains} does, and lets both ask a large filter in batches. Set {@code
 * spark.sql.extensions=dev.bloomery.spark.BloomeryExtensions}.
 */
public final class BloomeryExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  /** Spark calls this. */
  public BloomeryExtensions() {}

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SqlFunctions.inject(extensions);
    return BoxedUnit.UNIT;
  }
}

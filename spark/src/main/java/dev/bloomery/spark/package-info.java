/** Filters on Apache Spark. Start with {@link dev.bloomery.spark.SparkFilters}. */
@NullMarked
package dev.bloomery.spark;

import org.jspecify.annotations.NullMarked;

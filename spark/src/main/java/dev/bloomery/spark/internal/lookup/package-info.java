/** The SQL functions, and the filters that executors keep for them. It is not API. */
@NullMarked
package dev.bloomery.spark.internal.lookup;

import org.jspecify.annotations.NullMarked;

/** How the columns of Spark's internal rows become the library's keys. It is not API. */
@NullMarked
package dev.bloomery.spark.internal.keys;

import org.jspecify.annotations.NullMarked;

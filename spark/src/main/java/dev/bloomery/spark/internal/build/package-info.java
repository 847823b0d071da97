/** Building a filter in pieces, on executors. It is not API. */
@NullMarked
package dev.bloomery.spark.internal.build;

import org.jspecify.annotations.NullMarked;

/** Where filters are written to and read from. It is not API. */
@NullMarked
package dev.bloomery.spark.internal.store;

import org.jspecify.annotations.NullMarked;

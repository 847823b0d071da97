/** The steps of a job on the driver: build, review and commit. It is not API. */
@NullMarked
package dev.bloomery.spark.internal.job;

import org.jspecify.annotations.NullMarked;

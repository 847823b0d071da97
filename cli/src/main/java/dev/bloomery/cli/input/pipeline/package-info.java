/** Cuts a text into chunks, scans them on all cores, and delivers batches of rows in order. */
@NullMarked
package dev.bloomery.cli.input.pipeline;

import org.jspecify.annotations.NullMarked;

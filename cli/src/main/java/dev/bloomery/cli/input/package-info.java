/**
 * Reads files and pipes as batches of rows with keys, and writes rows out unchanged.
 *
 * <p>Bytes flow one way. {@code Sources} unpacks and decodes them. A {@code Syntax} finds out how a
 * text is written, and gives the {@code Pipeline} a {@code RecordScanner} for it. A {@code Chunker}
 * cuts the text into chunks, which {@code OrderedWorkers} scan on all cores, each into a {@code
 * BatchBuilder} that makes the keys. The pipeline hands each {@code Batch} to its consumer, in
 * order.
 */
@NullMarked
package dev.bloomery.cli.input;

import org.jspecify.annotations.NullMarked;

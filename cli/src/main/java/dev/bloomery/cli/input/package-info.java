/**
 * Reads files and pipes as batches of rows with keys, and writes rows out unchanged. Bytes flow one
 * way: {@code Source} (decompressing, decoding), {@code LineSplitter} or {@code TableSplitter},
 * {@code Batcher} (keys), {@code Batch}.
 */
@NullMarked
package dev.bloomery.cli.input;

import org.jspecify.annotations.NullMarked;

/**
 * Finds text that was seen before, by its word n-grams: to deduplicate a corpus, or to keep test
 * items out of it. Start with {@link dev.bloomery.screening.ngrams.NgramBatch}.
 */
@NullMarked
package dev.bloomery.screening.ngrams;

import org.jspecify.annotations.NullMarked;

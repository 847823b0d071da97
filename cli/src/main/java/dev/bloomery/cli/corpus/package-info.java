/** Cleans text corpora by their word n-grams: what {@code --ngrams} does in each command. */
@NullMarked
package dev.bloomery.cli.corpus;

import org.jspecify.annotations.NullMarked;

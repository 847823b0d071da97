/** Turns the text of a key into the bytes that a filter holds. */
@NullMarked
package dev.bloomery.cli.keys;

import org.jspecify.annotations.NullMarked;

/** Reads a field from JSON Lines or from a JSON document. */
@NullMarked
package dev.bloomery.cli.input.json;

import org.jspecify.annotations.NullMarked;

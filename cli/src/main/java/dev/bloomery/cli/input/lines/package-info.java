/** Reads a record from each line: the whole line, or what a regular expression finds in it. */
@NullMarked
package dev.bloomery.cli.input.lines;

import org.jspecify.annotations.NullMarked;

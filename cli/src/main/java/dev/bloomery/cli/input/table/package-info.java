/** Reads CSV and its relatives, and detects their delimiter, title and header. */
@NullMarked
package dev.bloomery.cli.input.table;

import org.jspecify.annotations.NullMarked;

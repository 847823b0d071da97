package dev.bloomery.cli.input.table;

/**
 * How a table is written.
 *
 * @param quotes whether double quotes enclose cells
 * @param backslashes whether a backslash escapes a quote, a delimiter, a line end or itself
 */
public record Dialect(char delimiter, boolean quotes, boolean backslashes) {}

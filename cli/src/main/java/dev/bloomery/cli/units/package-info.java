/** Numbers, sizes and durations as people type and read them. */
package dev.bloomery.cli.units;

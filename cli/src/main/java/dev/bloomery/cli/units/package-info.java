/** Numbers, sizes and durations as people read them. */
package dev.bloomery.cli.units;

/** Filters that keep counters, so that they can remove keys or say how often each was added. */
package dev.bloomery.counting;

/**
 * Filters as commands see them. A {@link dev.bloomery.cli.store.FilterLocation} is a file or a
 * Redis name. No other package knows whether a filter is on the heap, mapped or on a server.
 */
package dev.bloomery.cli.store;

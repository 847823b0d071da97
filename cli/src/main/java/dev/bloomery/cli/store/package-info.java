/**
 * What a filter is and where it lives. A {@link dev.bloomery.cli.store.Design} is one of our kinds
 * or another system's format; a {@link dev.bloomery.cli.store.Place} is a file or a Redis name.
 */
package dev.bloomery.cli.store;

/** Keeps lookups of absent keys away from a database. Start with {@link LookupGuard}. */
package dev.bloomery.guard;

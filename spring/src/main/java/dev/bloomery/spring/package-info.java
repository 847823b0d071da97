/**
 * Filters and lookup guards that are declared under {@code bloomery.filters}. Start with {@link
 * dev.bloomery.spring.GuardedLookup}.
 */
@NullMarked
package dev.bloomery.spring;

import org.jspecify.annotations.NullMarked;

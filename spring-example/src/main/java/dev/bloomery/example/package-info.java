/** A service of customers, whose lookups by id and by email are guarded. */
@NullMarked
package dev.bloomery.example;

import org.jspecify.annotations.NullMarked;

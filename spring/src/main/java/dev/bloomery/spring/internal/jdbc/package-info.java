/** The SQL that lists the keys of a guard and confirms its misses. It is not API. */
@NullMarked
package dev.bloomery.spring.internal.jdbc;

import org.jspecify.annotations.NullMarked;

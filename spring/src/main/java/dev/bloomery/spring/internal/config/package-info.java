/** The properties under {@code bloomery}, bound and checked. It is not API. */
@NullMarked
package dev.bloomery.spring.internal.config;

import org.jspecify.annotations.NullMarked;

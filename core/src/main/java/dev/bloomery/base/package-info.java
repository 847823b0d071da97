/**
 * The superclasses of the filters, which are not for use. The package is exported only because the
 * compiler infers them as the common type of two kinds, as in {@code List.of(bloom, cuckoo)}.
 */
package dev.bloomery.base;

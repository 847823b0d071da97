/**
 * Opens, extends and writes other systems' filters, bit for bit.
 *
 * <p>These formats record neither the type of their keys nor a checksum. Open a filter with the
 * {@link dev.bloomery.Keys} that give the bytes its writer hashed, or it will miss its keys.
 */
package dev.bloomery.compat;

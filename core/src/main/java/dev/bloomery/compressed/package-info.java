/**
 * Bloom filters that are small in transit: {@link Transmission} plans one for a budget, and {@link
 * PackedFilter} packs it, or only its changes.
 */
package dev.bloomery.compressed;

package dev.bloomery.cli.store;

import dev.bloomery.Keys;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a new filter is made from.
 *
 * @param blockHash the key of a BIP158 filter
 */
public record Recipe(Keys<byte[]> keys, Size size, @Nullable String blockHash) {}

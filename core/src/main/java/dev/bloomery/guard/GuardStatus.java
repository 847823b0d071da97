package dev.bloomery.guard;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether a guard's filter should be rebuilt.
 *
 * @param loaded whether it can reject keys: it has been filled, and has lost nothing since
 * @param rebuilding whether a rebuild is running, on any host
 * @param asDeclared whether its last rebuild was by a guard with this one's plan
 * @param rebuiltAt when that rebuild began, by its host's clock; null if there has been none
 */
public record GuardStatus(
    boolean loaded, boolean rebuilding, boolean asDeclared, @Nullable Instant rebuiltAt) {}

/**
 * A filter's manifest and shards in Redis: allocating and deleting them, and noticing their loss.
 */
package dev.bloomery.redis.internal.store;

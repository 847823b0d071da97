/** Requests to Redis, and how they are batched, sent and retried, whatever the client. */
package dev.bloomery.redis.internal.wire;

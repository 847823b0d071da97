/** Copies whole filters between Redis and files or other homes. */
package dev.bloomery.redis.internal.transfer;

/** The transports for Jedis and Lettuce. */
package dev.bloomery.redis.internal.client;

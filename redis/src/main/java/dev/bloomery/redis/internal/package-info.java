/** Reaching a filter by its URL, with Jedis 8, for the command and for Spark. It is not API. */
package dev.bloomery.redis.internal;

/** The names and bytes of a filter's Redis keys, as values that send nothing. */
package dev.bloomery.redis.internal.layout;

/** How each kind looks up and adds keys, and how one generation replaces another. */
package dev.bloomery.redis.internal.protocol;

/** Redis as the home of a filter that the command or Spark names by a URL. */
package dev.bloomery.redis.internal.home;

/** An exact set of non-negative longs, one bit each. */
package dev.bloomery.bitmap;

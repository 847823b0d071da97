/** The growing filter, which needs no capacity and can remove keys. */
package dev.bloomery.growing;

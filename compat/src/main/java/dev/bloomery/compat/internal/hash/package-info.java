/** Other systems' hash functions, bit for bit. */
package dev.bloomery.compat.internal.hash;

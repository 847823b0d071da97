/** Bloom filters: on the heap, in a mapped file, or growing with their keys. */
package dev.bloomery.bloom;

/** Arrays of 64-bit words, on the heap or in a file. */
package dev.bloomery.internal.storage;

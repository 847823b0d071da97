/** Building a filter one range of hashes at a time, so that no heap need hold all the keys. */
package dev.bloomery.internal.parts;

/** What all filters share: one small interface per capability, keys and statistics. */
package dev.bloomery;

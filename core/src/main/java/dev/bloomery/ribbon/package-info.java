/** The ribbon filter, for a fixed set in the least space. */
package dev.bloomery.ribbon;

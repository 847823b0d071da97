/** The list of every kind of filter. */
package dev.bloomery.internal.registry;

/** The envelope that every kind of filter is stored in. */
package dev.bloomery.internal.format;

/** Sharing among threads a structure whose contents move as it changes. */
package dev.bloomery.internal.table;

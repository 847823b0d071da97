/** The binary fuse filter: the smallest kind, for keys that never change. */
package dev.bloomery.fuse;

/** The cuckoo filter, which can remove keys. */
package dev.bloomery.cuckoo;

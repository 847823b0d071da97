/** Replacing and locking files safely. */
package dev.bloomery.internal.io;

/** How users spell values, on the command line and in an application's properties alike. */
package dev.bloomery.internal.spelling;

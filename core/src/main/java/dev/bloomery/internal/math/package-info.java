/** Hash mixing, probe positions and false-positive rates. */
package dev.bloomery.internal.math;

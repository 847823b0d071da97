/** Races for jcstress. An outcome that a test does not list fails it. */
package dev.bloomery.stress;

/** The entry point that the launcher starts. */
package dev.bloomery.cli;

/** One class for each command, and the options that several share. */
package dev.bloomery.cli.command;

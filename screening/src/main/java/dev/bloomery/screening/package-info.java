/**
 * Keys that are the same however they are spelled ({@link dev.bloomery.screening.KeyRule}), and
 * lists whose entries cover many keys ({@link dev.bloomery.screening.Blocklist}).
 */
@NullMarked
package dev.bloomery.screening;

import org.jspecify.annotations.NullMarked;

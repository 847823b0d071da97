package dev.bloomery.internal.parts;

import java.io.Serializable;

/**
 * One part's share of a file.
 *
 * @param outline the few numbers that the start of the file needs to know of it
 * @param words its stretch of the payload
 */
@SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
public record BuiltPart(long[] outline, long[] words) implements Serializable {}

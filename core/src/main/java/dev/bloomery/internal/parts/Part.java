package dev.bloomery.internal.parts;

import java.io.Serializable;

/**
 * A range of hashes that is built in one piece.
 *
 * @param keys how many distinct hashes of the set lie in it
 */
public record Part(HashRange range, int keys) implements Serializable {
  /** A range with more distinct hashes than this is halved. The bytes of a file depend on it. */
  public static final int MAX_KEYS = 1 << 20;
}

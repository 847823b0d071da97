package dev.bloomery;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a filter file says about itself.
 *
 * @param version the version of the file format
 * @param kind the structure that it holds
 * @param keysId the {@link Keys#id()} of its keys
 * @param seed the seed of their hash
 * @param capacity the number of keys it is sized for
 * @param rate the false-positive rate that it promises up to that capacity
 * @param shape the numbers that fix the structure's geometry; docs/format.md gives each kind's
 * @param metadata the caller's notes, sorted by name
 * @param payloadBytes the size of the structure
 * @param checksumStale whether a writer has the file mapped, or died while it had; such a file
 *     holds all its keys, but its payload cannot be checked for damage
 */
public record FilterHeader(
    int version,
    FilterKind kind,
    String keysId,
    long seed,
    long capacity,
    double rate,
    List<Long> shape,
    Map<String, String> metadata,
    long payloadBytes,
    boolean checksumStale) {

  /** Takes a copy of the shape and the metadata. */
  public FilterHeader {
    shape = List.copyOf(shape);
    metadata =
        metadata.isEmpty()
            ? Collections.emptyMap()
            : Collections.unmodifiableMap(new TreeMap<>(metadata));
  }
}

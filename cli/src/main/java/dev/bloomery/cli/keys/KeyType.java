package dev.bloomery.cli.keys;

/**
 * One value of {@code --keys}.
 *
 * @param name what the option calls it
 * @param id what a filter records
 * @param key gives the one key that a value is
 * @param entry gives the keys that a line of a list stores
 * @param lookup gives the keys of which any one in the filter makes a value match
 * @param probes the most keys that a lookup gives
 */
record KeyType(
    String name, String id, KeyParser key, KeyParser entry, KeyParser lookup, int probes) {

  /** Returns a type whose values are stored and looked up by the same single key. */
  static KeyType simple(String name, String id, KeyParser key) {
    return new KeyType(name, id, key, key, key, 1);
  }
}

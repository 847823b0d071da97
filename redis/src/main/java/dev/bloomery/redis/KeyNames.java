package dev.bloomery.redis;

import dev.bloomery.internal.math.Limits;
import java.util.HexFormat;

/** The names of one filter's Redis keys. */
record KeyNames(String filter, String manifest) {
  private static final int MAX_LENGTH = 200;

  static KeyNames of(String filter) {
    Limits.checkRange("the length of a filter's name", filter.length(), 1, MAX_LENGTH);
    // A brace would pin every shard to one cluster slot, and a '#' could spell another's key.
    String escaped = filter.replace("%", "%25").replace("#", "%23").replace("{", "%7B");
    return new KeyNames(filter, "bloomery:" + escaped);
  }

  String manifestCopy() {
    return manifest + "#copy";
  }

  String shard(long generation, int index) {
    return prefix(generation) + index;
  }

  String lease(long generation) {
    return prefix(generation) + "lease";
  }

  private String prefix(long generation) {
    return manifest + '#' + HexFormat.of().toHexDigits(generation) + '.';
  }
}

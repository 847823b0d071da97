package dev.bloomery.redis.internal.layout;

import dev.bloomery.internal.math.Limits;
import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.internal.wire.Failures;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of one filter's Redis keys. */
public record KeyNames(String filter, String manifest) {
  private static final String PREFIX = "bloomery:";

  /** A pattern for SCAN that matches the shards of every filter. */
  public static final String ANY_SHARD = PREFIX + "*#*.*";

  private static final int MAX_LENGTH = 200;
  private static final Pattern SHARD =
      Pattern.compile("(" + PREFIX + "([^#]+))#([0-9a-f]{16})\\.[0-9]+");

  /** What a shard's name says. */
  public record ShardName(KeyNames names, long stage) {}

  public static KeyNames of(String filter) {
    Limits.checkRange("the length of a filter's name", filter.length(), 1, MAX_LENGTH);
    // A brace would pin every shard to one cluster slot, and a '#' could spell another's key.
    String escaped = filter.replace("%", "%25").replace("#", "%23").replace("{", "%7B");
    return new KeyNames(filter, PREFIX + escaped);
  }

  public static Optional<ShardName> parseShard(String key) {
    Matcher name = SHARD.matcher(key);
    return name.matches()
        ? Optional.of(
            new ShardName(
                new KeyNames(name.group(2), name.group(1)),
                HexFormat.fromHexDigitsToLong(name.group(3))))
        : Optional.empty();
  }

  public FilterLostException manifestLost() {
    return Failures.ofLostKey(filter, manifest);
  }

  public String manifestCopy() {
    return manifest + "#copy";
  }

  public String shard(long stage, int index) {
    return prefix(stage) + index;
  }

  public String lease(long generation) {
    return prefix(generation) + "lease";
  }

  public String claims(long generation) {
    return prefix(generation) + "claims";
  }

  /** Returns a pattern for SCAN that matches this filter's shards. */
  public String anyShard() {
    return manifest.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + "#*.*";
  }

  private String prefix(long id) {
    return manifest + '#' + HexFormat.of().toHexDigits(id) + '.';
  }
}

package dev.bloomery.redis.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;

/**
 * The Lua scripts, each described at the top of its file. All take one key, return one string, and
 * are safe to run twice, since clients resend.
 */
@SuppressWarnings("ImmutableEnumChecker") // The arrays go to the clients, which only read them.
public enum Script {
  ACTIVATE("activate"),
  ADD("shard", "change", "add"),
  ALLOCATE("allocate"),
  BITS("bits"),
  CLAIMS("claims"),
  COUNT("shard", "count"),
  COUNTERS("shard", "change", "masks", "counters"),
  DELETE("delete"),
  EXPIRE("shard", "expire"),
  FLAG("shard", "flag"),
  HISTORY("history"),
  LEASE("lease"),
  MARK("shard", "mark"),
  MERGE("shard", "change", "merge"),
  PATCH("shard", "change", "patch"),
  REDISSON("redisson"),
  STORE("store"),
  TALLY("shard", "tally"),
  TICK("shard", "change", "tick"),
  TIME("time"),
  WINDOW("shard", "change", "masks", "window");

  private final byte[] source;
  private final byte[] digest;

  Script(String... files) {
    StringBuilder lua = new StringBuilder();
    for (String file : files) {
      lua.append(load(file));
    }
    source = Bytes.text(lua.toString());
    digest = Bytes.text(HexFormat.of().formatHex(sha1(source)));
  }

  /** Returns whether only the shard's log makes it safe to run twice. */
  public boolean mustRunOnce() {
    return this == COUNTERS || this == TICK;
  }

  public byte[] source() {
    return source;
  }

  public byte[] digest() {
    return digest;
  }

  private static String load(String file) {
    try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(file + ".lua"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] sha1(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-1").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-1", e);
    }
  }
}

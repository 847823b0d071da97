package dev.bloomery.compat;

import dev.bloomery.Filter;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.compat.internal.hash.LittleEndian;
import dev.bloomery.compat.internal.hash.SipHash;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Bitcoin's BIP158 basic block filter: a Golomb-coded set, with a false-positive rate of 1 in
 * 784,931. It is immutable, because every stored value depends on the number of items.
 *
 * <p>Its hash is keyed by the block's hash, which the filter does not hold: under another block's
 * hash it misses its items. Hashes are given as 64 hex digits, the way Bitcoin displays them.
 *
 * <pre>{@code
 * if (Bip158Filter.load(in, Keys.BYTES, blockHash).mightContainAny(walletScripts)) {
 *   download(blockHash);
 * }
 * }</pre>
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class Bip158Filter<K> implements Filter<K>, StorableFilter, Serializable {
  private static final String FORMAT = "BIP158";
  private static final double RATE = 1.0 / GolombSet.RANGE_PER_VALUE;
  private static final Pattern DISPLAYED_HASH = Pattern.compile("\\p{XDigit}{64}");

  private final Keys<K> keys;
  private final String blockHash;
  private final SipHash sip;
  private final GolombSet set;

  private Bip158Filter(Keys<K> keys, String blockHash, SipHash sip, GolombSet set) {
    this.keys = ForeignKeys.checked(keys);
    this.blockHash = blockHash;
    this.sip = sip;
    this.set = set;
  }

  /**
   * Creates the filter of some items, of which repeats count once. A block's items are the scripts
   * that its inputs spend and its output scripts, except empty ones and outputs that start with
   * {@code OP_RETURN}; choosing them is up to the caller.
   */
  public static <K> Bip158Filter<K> create(
      Keys<K> keys, Iterable<? extends K> items, String blockHash) {
    SipHash sip = keyedBy(blockHash);
    Set<byte[]> distinct = new TreeSet<>(Arrays::compare);
    for (K item : items) {
      // The copy lets the caller's iterator reuse one array.
      distinct.add(keys.encode(item).clone());
    }
    long count = Limits.checkRange("the number of items", distinct.size(), 0, GolombSet.MAX_VALUES);
    long[] values = distinct.stream().mapToLong(item -> value(sip, item, count)).toArray();
    return new Bip158Filter<>(keys, blockHash, sip, GolombSet.of(values));
  }

  /** Loads the filter of the block with this hash. */
  public static <K> Bip158Filter<K> load(Path path, Keys<K> keys, String blockHash)
      throws IOException {
    return new Bip158Filter<>(
        keys, blockHash, keyedBy(blockHash), UntrustedInput.load(path, FORMAT, GolombSet::parse));
  }

  /** Loads a filter from a stream, which is left open just past the filter's last byte. */
  public static <K> Bip158Filter<K> load(InputStream in, Keys<K> keys, String blockHash)
      throws IOException {
    return new Bip158Filter<>(
        keys, blockHash, keyedBy(blockHash), UntrustedInput.load(in, FORMAT, GolombSet::parse));
  }

  /** Returns how keys become bytes. */
  public Keys<K> keys() {
    return keys;
  }

  @Override
  public boolean mightContain(K key) {
    return set.contains(value(sip, keys.encode(key), set.values.length));
  }

  /** Returns false if all of these keys, such as a wallet's scripts, are certainly absent. */
  public boolean mightContainAny(Iterable<? extends K> wanted) {
    for (K key : wanted) {
      if (mightContain(key)) {
        return true;
      }
    }
    return false;
  }

  /** Returns this filter's header in BIP157's chain, given the header of the block before. */
  public String header(String previousHeader) {
    byte[] previous = wireOrder("previous header", previousHeader);
    byte[] linked = ByteBuffer.allocate(64).put(doubleSha256(set.code)).put(previous).array();
    return HexFormat.of().formatHex(reversed(doubleSha256(linked)));
  }

  @Override
  public FilterStats stats() {
    int count = set.values.length;
    long bits = (long) set.code.length * Byte.SIZE;
    return new FilterStats(count, RATE, bits, count == 0 ? 0 : 1, count, count == 0 ? 0 : RATE);
  }

  @Override
  public void save(OutputStream out) throws IOException {
    out.write(set.code.clone());
    out.flush();
  }

  @Override
  public String toString() {
    return FORMAT + ", N=" + set.values.length;
  }

  private Object writeReplace() throws IOException {
    return SerialForm.of(new SerialForm.Bip158(blockHash), keys, this);
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("a filter is only read from its serial form");
  }

  private static long value(SipHash sip, byte[] item, long count) {
    long hash = sip.hash(item);
    long range = count * GolombSet.RANGE_PER_VALUE;
    // multiplyHigh takes the hash as signed, which is 2^64 too little when its top bit is set.
    return Math.multiplyHigh(hash, range) + (hash < 0 ? range : 0);
  }

  private static SipHash keyedBy(String blockHash) {
    byte[] hash = wireOrder("block hash", blockHash);
    return new SipHash(LittleEndian.getLong(hash, 0), LittleEndian.getLong(hash, Long.BYTES));
  }

  private static byte[] wireOrder(String name, String displayed) {
    if (!DISPLAYED_HASH.matcher(displayed).matches()) {
      throw new IllegalArgumentException(
          "the " + name + " must be 64 hex digits, got \"" + displayed + "\"");
    }
    return reversed(HexFormat.of().parseHex(displayed));
  }

  private static byte[] reversed(byte[] bytes) {
    byte[] reversed = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      reversed[i] = bytes[bytes.length - 1 - i];
    }
    return reversed;
  }

  private static byte[] doubleSha256(byte[] bytes) {
    try {
      MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
      return sha256.digest(sha256.digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}

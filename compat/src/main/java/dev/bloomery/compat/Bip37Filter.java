package dev.bloomery.compat;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.hashing.Hasher32;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomery.Keys;
import dev.bloomery.compat.internal.hash.LittleEndian;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Rates;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongPredicate;

/**
 * Bitcoin's BIP37 filter, stored as the payload of a {@code filterload} message.
 *
 * <p>Keys are bytes in wire order, so a transaction id is its displayed hex reversed. As in Bitcoin
 * Core, a filter with no bytes or no probes matches everything.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class Bip37Filter<K> extends ForeignBloomFilter<K> {
  private static final String FORMAT = "BIP37";
  private static final int MAX_BYTES = 36_000;
  private static final int MAX_PROBES = 50;
  private static final int SEED_STEP = 0xFBA4C795;

  private final int tweak;
  private final int flags;
  private final Hasher32[] hashers;

  private Bip37Filter(Keys<K> keys, Shape shape, BitArray array, int tweak, int flags) {
    super(keys, shape, array);
    this.tweak = tweak;
    this.flags = (int) Limits.checkRange("flags", flags, 0, 255);
    this.hashers = new Hasher32[shape.bits() == 0 ? 0 : shape.probes()];
    Arrays.setAll(hashers, i -> Hashing.murmur3_32(i * SEED_STEP + tweak));
  }

  /** Creates a filter with a tweak and flags of 0. */
  public static <K> Bip37Filter<K> create(Keys<K> keys, long capacity, double rate) {
    return create(keys, capacity, rate, 0, 0);
  }

  /**
   * Creates a filter sized as the BIP and bitcoinj do; Bitcoin Core may take one probe fewer. A
   * request past 36,000 bytes is refused, where they would quietly give a worse rate.
   *
   * @param tweak any 32 bits, which vary the hashes
   * @param flags which outpoints a peer adds when a transaction matches: 0 none, 1 all, 2 those
   *     that pay to public keys
   */
  public static <K> Bip37Filter<K> create(
      Keys<K> keys, long capacity, double rate, int tweak, int flags) {
    Shape shape = theirShape(capacity, rate);
    return new Bip37Filter<>(keys, shape, BitArray.allocate(shape.bits()), tweak, flags);
  }

  /**
   * Creates a filter, with a tweak and flags of 0, that is large enough for its rate to be a
   * ceiling.
   */
  public static <K> Bip37Filter<K> withCeiling(Keys<K> keys, long capacity, double rate) {
    Shape.RateModel ideal =
        (bits, probes, count) -> Rates.classic((double) bits, probes, (double) count);
    Shape shape =
        theirShape(capacity, rate).enlarged(ideal, Byte.SIZE, (long) MAX_BYTES * Byte.SIZE, FORMAT);
    return new Bip37Filter<>(keys, shape, BitArray.allocate(shape.bits()), 0, 0);
  }

  private static Shape theirShape(long capacity, double rate) {
    double bytes = Math.max(1, Math.floor(Shape.optimalBits(capacity, rate) / Byte.SIZE));
    Shape.checkFits(bytes, MAX_BYTES, FORMAT, capacity, rate);
    long bits = (long) (bytes * Byte.SIZE);
    int probes = (int) Math.max(1, Math.min(MAX_PROBES, (double) bits / capacity * Shape.LN2));
    return new Shape(bits, probes, capacity, rate);
  }

  /** Creates a filter of up to 36,000 bytes and 50 probes. */
  public static <K> Bip37Filter<K> exact(
      Keys<K> keys, int bytes, int probes, int tweak, int flags) {
    Shape shape = checkedShape(checkBytes(bytes), probes);
    return new Bip37Filter<>(keys, shape, BitArray.allocate(shape.bits()), tweak, flags);
  }

  /** Loads a payload, without the message's envelope. */
  public static <K> Bip37Filter<K> load(Path path, Keys<K> keys) throws IOException {
    return UntrustedInput.load(path, FORMAT, source -> parse(source, keys));
  }

  /** Loads a filter from a stream, which is left open just past the filter's last byte. */
  public static <K> Bip37Filter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return UntrustedInput.load(in, FORMAT, source -> parse(source, keys));
  }

  private static <K> Bip37Filter<K> parse(UntrustedInput source, Keys<K> keys) throws IOException {
    long bytes = checkBytes(CompactSize.parse(source));
    BitArray array = source.getBits(bytes, LITTLE_ENDIAN);
    Shape shape = checkedShape(bytes, source.getLittleEndian(Integer.BYTES));
    int tweak = (int) source.getLittleEndian(Integer.BYTES);
    return new Bip37Filter<>(keys, shape, array, tweak, source.getByte());
  }

  private static long checkBytes(long bytes) {
    return Limits.checkRange("the number of bytes", bytes, 0, MAX_BYTES);
  }

  private static Shape checkedShape(long bytes, long probes) {
    Limits.checkRange("the number of probes", probes, 0, MAX_PROBES);
    return Shape.inferred(bytes * Byte.SIZE, (int) probes, 0);
  }

  /** Returns the 32 bits that vary the hashes. */
  public int tweak() {
    return tweak;
  }

  /** Returns the flags byte, which never changes a key's bits. */
  public int flags() {
    return flags;
  }

  @Override
  public void save(OutputStream out) throws IOException {
    CompactSize.write(out, shape.bytes());
    array.write(out, shape.bytes(), LITTLE_ENDIAN);
    LittleEndian.write(out, probes(), Integer.BYTES);
    LittleEndian.write(out, tweak, Integer.BYTES);
    out.write(flags);
    out.flush();
  }

  @Override
  public Bip37Filter<K> copy() {
    return new Bip37Filter<>(keys(), shape, array.copy(), tweak, flags);
  }

  @Override
  SerialForm.Reader reader() {
    return SerialForm.Plain.BIP37;
  }

  @Override
  boolean allBits(byte[] key, int offset, int length, LongPredicate test) {
    for (Hasher32 hasher : hashers) {
      int hash = hasher.hashBytesToInt(key, offset, length);
      if (!test.test(Integer.toUnsignedLong(hash) % bits())) {
        return false;
      }
    }
    return true;
  }

  @Override
  String hashing() {
    return FORMAT + " with tweak " + Integer.toUnsignedString(tweak);
  }
}

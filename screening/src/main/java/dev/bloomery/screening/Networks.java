package dev.bloomery.screening;

import static java.nio.ByteOrder.BIG_ENDIAN;

import dev.bloomery.screening.BlocklistRule.ProbeTest;
import dev.bloomery.screening.internal.canonical.Addresses;
import dev.bloomery.screening.internal.canonical.Text;
import inet.ipaddr.IPAddress;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The entries and probes of an IP blocklist.
 *
 * <p>An entry is a network: 4 or 16 address bytes with the host bits cleared, then the prefix
 * length in one byte. A range is stored as the networks that make it up, and an address is looked
 * up as each network around it. A /0 is stored as its two halves, which keeps a lookup to 128
 * probes.
 */
final class Networks {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, BIG_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, BIG_ENDIAN);

  private Networks() {}

  /** Reads an address, {@code address/length}, {@code address/mask} or {@code first-last}. */
  static List<byte[]> entries(String text) {
    List<byte[]> entries = new ArrayList<>();
    int slash = text.indexOf('/');
    int dash = text.indexOf('-');
    if (slash >= 0) {
      byte[] address = Addresses.parseAsWritten(text.substring(0, slash));
      add(entries, address, prefixLength(Text.trim(text.substring(slash + 1)), address, text));
    } else if (dash >= 0 && Addresses.tryParse(Text.trim(text.substring(dash + 1))) != null) {
      byte[] first = Addresses.parseAsWritten(text.substring(0, dash));
      byte[] last = Addresses.parseAsWritten(text.substring(dash + 1));
      addRange(entries, first, last, text);
    } else {
      byte[] address = Addresses.parse(text);
      add(entries, address, bits(address));
    }
    return entries;
  }

  static boolean anyProbe(String value, ProbeTest test) {
    byte[] address = Addresses.parse(value);
    byte[] probe = Arrays.copyOf(address, Addresses.V6_BYTES + 1);
    return address.length == Addresses.V4_BYTES
        ? anyProbeV4((int) INTS.get(address, 0), probe, test)
        : anyProbeV6(probe, test);
  }

  /** Makes each probe at the start of an array of at least 8 bytes. */
  static boolean anyProbeV4(int address, byte[] probe, ProbeTest test) {
    int lengths = test instanceof PrefixMemo memo ? memo.lengths(address, probe) : -1;
    for (; lengths != 0; lengths &= lengths - 1) {
      if (probeV4(address, Integer.numberOfTrailingZeros(lengths), probe, test)) {
        return true;
      }
    }
    return false;
  }

  static boolean probeV4(int address, int hostBits, byte[] probe, ProbeTest test) {
    // The hash's wide reads would stall on bytes that were stored one by one.
    long network = address & -1 << hostBits;
    LONGS.set(probe, 0, network << 32 | (long) (Integer.SIZE - hostBits) << 24);
    return test.test(probe, 0, Addresses.V4_BYTES + 1);
  }

  /** Makes each probe in place of the 16 bytes at the start of a longer array. */
  static boolean anyProbeV6(byte[] probe, ProbeTest test) {
    if (Addresses.isMapped(probe)) {
      return anyProbeV4((int) INTS.get(probe, Addresses.V6_BYTES - Integer.BYTES), probe, test);
    }
    for (int length = Addresses.V6_BYTES * Byte.SIZE; length > 0; length--) {
      probe[Addresses.V6_BYTES] = (byte) length;
      if (test.test(probe, 0, Addresses.V6_BYTES + 1)) {
        return true;
      }
      clearBit(probe, length - 1);
    }
    return false;
  }

  private static int prefixLength(String suffix, byte[] address, String text) {
    if (Text.isNumber(suffix, 0) && suffix.length() <= 3) {
      int length = Integer.parseInt(suffix);
      if (length <= bits(address)) {
        return length;
      }
    }
    byte[] mask = Addresses.tryParse(suffix);
    if (mask != null && mask.length == address.length) {
      BigInteger ones = new BigInteger(1, mask);
      if (ones.signum() == 0 || ones.bitCount() + ones.getLowestSetBit() == bits(address)) {
        return ones.bitCount();
      }
    }
    throw new InvalidKeyException(
        text, "is not a network: a netmask or a length up to " + bits(address) + " must follow /");
  }

  private static void addRange(List<byte[]> entries, byte[] first, byte[] last, String text) {
    if (first.length != last.length) {
      throw new InvalidKeyException(text, "is not a range: it mixes IPv4 and IPv6");
    }
    if (Arrays.compareUnsigned(first, last) > 0) {
      throw new InvalidKeyException(text, "is not a range: the lower address must come first");
    }
    IPAddress start = Addresses.Library.wrap(first);
    for (IPAddress network : start.spanWithPrefixBlocks(Addresses.Library.wrap(last))) {
      add(entries, network.getBytes(), network.getMinPrefixLengthForBlock());
    }
  }

  private static void add(List<byte[]> entries, byte[] address, int length) {
    byte[] masked = address.clone();
    for (int bit = length; bit < bits(address); bit++) {
      clearBit(masked, bit);
    }
    // Only a network within ::ffff:0:0/96 still looks mapped, so ::/8 does not list all of IPv4.
    byte[] network = Addresses.unmapped(masked);
    int networkLength = length - (bits(address) - bits(network));
    byte[] entry = Arrays.copyOf(network, network.length + 1);
    entry[network.length] = (byte) Math.max(1, networkLength);
    entries.add(entry);
    if (networkLength == 0) {
      byte[] upperHalf = entry.clone();
      upperHalf[0] = (byte) 0x80;
      entries.add(upperHalf);
    }
  }

  private static int bits(byte[] address) {
    return address.length * Byte.SIZE;
  }

  private static void clearBit(byte[] bytes, int bit) {
    bytes[bit / Byte.SIZE] &= (byte) ~(0x80 >>> (bit % Byte.SIZE));
  }
}

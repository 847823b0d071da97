package dev.bloomery.screening;

import dev.bloomery.screening.BlocklistRule.ProbeTest;
import inet.ipaddr.IPAddress;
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
    byte[] probe = Arrays.copyOf(address, address.length + 1);
    for (int length = bits(address); length > 0; length--) {
      probe[address.length] = (byte) length;
      if (test.test(probe, 0, probe.length)) {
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

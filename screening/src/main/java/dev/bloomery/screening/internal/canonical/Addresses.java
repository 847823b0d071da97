package dev.bloomery.screening.internal.canonical;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomery.screening.InvalidKeyException;
import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import inet.ipaddr.ipv4.IPv4Address;
import inet.ipaddr.ipv6.IPv6Address;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * IP addresses, as 4 or 16 bytes. Nothing here touches {@code InetAddress}, so nothing is resolved.
 *
 * <p>The parts of an IPv4 address are always decimal, since lists pad them with zeros to sort them.
 * An IPv4-mapped address is the IPv4 address, since that is how dual-stack servers log one.
 */
public final class Addresses {
  public static final int V4_BYTES = 4;
  public static final int V6_BYTES = 16;

  private static final byte[] MAPPED = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

  private Addresses() {}

  /** Returns dotted decimal, or the form of RFC 5952. */
  public static String canonical(String value) {
    byte[] bytes = parse(value);
    if (bytes.length == V6_BYTES) {
      return Library.wrap(bytes).toCanonicalString();
    }
    return (bytes[0] & 255)
        + "."
        + (bytes[1] & 255)
        + "."
        + (bytes[2] & 255)
        + "."
        + (bytes[3] & 255);
  }

  public static byte[] parse(String value) {
    return unmapped(parseAsWritten(value));
  }

  /** Like {@link #parse}, but an IPv4-mapped address keeps its 16 bytes. */
  public static byte[] parseAsWritten(String value) {
    byte[] bytes = tryParse(Text.trim(value));
    if (bytes == null) {
      throw new InvalidKeyException(value, "is not an IP address like 192.0.2.1 or 2001:db8::1");
    }
    return bytes;
  }

  public static byte @Nullable [] tryParse(String text) {
    return text.indexOf(':') < 0 ? dottedDecimal(text) : Library.parseV6(text);
  }

  public static byte[] unmapped(byte[] bytes) {
    boolean mapped = bytes.length == V6_BYTES && isMapped(bytes);
    return mapped ? Arrays.copyOfRange(bytes, MAPPED.length, V6_BYTES) : bytes;
  }

  /** Returns whether the IPv6 address at the start of an array is IPv4-mapped. */
  public static boolean isMapped(byte[] bytes) {
    return Arrays.equals(bytes, 0, MAPPED.length, MAPPED, 0, MAPPED.length);
  }

  /** Reads four numbers of one to three digits: the common case, which needs no library. */
  private static byte @Nullable [] dottedDecimal(String text) {
    byte[] ascii = text.getBytes(ISO_8859_1);
    long address = AsciiAddresses.parseV4(ascii, 0, ascii.length);
    return address < 0 ? null : ByteBuffer.allocate(V4_BYTES).putInt((int) address).array();
  }

  /** A class of its own, so that the IPAddress library is loaded only when it is needed. */
  public static final class Library {
    // By default it takes an MD5 for an address, and reads wildcards, masks, octal and binary.
    private static final IPAddressStringParameters STRICT =
        new IPAddressStringParameters.Builder()
            .allowEmpty(false)
            .allowAll(false)
            .allowSingleSegment(false)
            .allowPrefix(false)
            .allowPrefixOnly(false)
            .allowMask(false)
            .allow_inet_aton(false)
            .allowWildcardedSeparator(false)
            .setRangeOptions(RangeParameters.NO_RANGE)
            .getIPv6AddressParametersBuilder()
            .allowBase85(false)
            .allowBinary(false)
            .getParentBuilder()
            .toParams();

    private Library() {}

    public static IPAddress wrap(byte[] bytes) {
      return bytes.length == V4_BYTES ? new IPv4Address(bytes) : new IPv6Address(bytes);
    }

    private static byte @Nullable [] parseV6(String text) {
      boolean bracketed = text.startsWith("[") && text.endsWith("]");
      String bare = bracketed ? text.substring(1, text.length() - 1) : text;
      IPAddress address = new IPAddressString(bare, STRICT).getAddress();
      return address == null || Text.fields(bare).size() > 1 ? null : address.getBytes();
    }
  }
}

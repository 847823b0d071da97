package dev.bloomery.screening.internal.canonical;

import java.util.Arrays;
import java.util.HexFormat;

/** Reads the usual spellings of IP addresses in place, which neither the JDK nor IPAddress can. */
public final class AsciiAddresses {
  private AsciiAddresses() {}

  /** Returns the 32 bits of four numbers of one to three digits, or -1 for any other text. */
  public static long parseV4(byte[] text, int from, int to) {
    long address = 0;
    int at = from;
    for (int part = 0; part < Addresses.V4_BYTES; part++) {
      if (part > 0 && (at == to || text[at++] != '.')) {
        return -1;
      }
      int start = at;
      int number = 0;
      while (at < to && at - start < 3 && Text.isDigit((char) text[at])) {
        number = 10 * number + text[at++] - '0';
      }
      if (at == start || number > 255) {
        return -1;
      }
      address = address << Byte.SIZE | number;
    }
    return at == to ? address : -1;
  }

  /**
   * Writes an IPv6 address (RFC 4291, 2.2) to the first 16 bytes of an array. Returns false for any
   * other text, and for brackets or a zone.
   */
  public static boolean parseV6(byte[] text, int from, int to, byte[] address) {
    boolean leadingGap = to - from >= 2 && text[from] == ':' && text[from + 1] == ':';
    int gap = leadingGap ? 0 : -1;
    int filled = 0;
    for (int at = leadingGap ? from + 2 : from; at < to; ) {
      int start = at;
      int group = 0;
      while (at < to && at - start < 4 && HexFormat.isHexDigit(text[at])) {
        group = group << 4 | HexFormat.fromHexDigit(text[at++]);
      }
      if (at == start || filled == Addresses.V6_BYTES) {
        return false;
      }
      if (at < to && text[at] == '.') {
        if (filled > Addresses.V6_BYTES - 4 || !AsciiKeys.isAddress(text, start, to)) {
          return false;
        }
        int v4 = (int) parseV4(text, start, to);
        filled = putGroup(address, putGroup(address, filled, v4 >>> 16), v4);
        break;
      }
      filled = putGroup(address, filled, group);
      if (at < to && (text[at++] != ':' || at == to)) {
        return false;
      }
      if (at < to && text[at] == ':' && gap < 0) {
        gap = filled;
        at++;
      }
    }
    int missing = Addresses.V6_BYTES - filled;
    if (gap < 0 || missing == 0) {
      return gap < 0 && missing == 0;
    }
    System.arraycopy(address, gap, address, gap + missing, filled - gap);
    Arrays.fill(address, gap, gap + missing, (byte) 0);
    return true;
  }

  private static int putGroup(byte[] address, int at, int group) {
    address[at] = (byte) (group >>> Byte.SIZE);
    address[at + 1] = (byte) group;
    return at + 2;
  }
}

package dev.bloomery.screening.internal.canonical;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.screening.InvalidKeyException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * URLs, normalised as in RFC 3986, 6.2.2 and 6.2.3, and without their fragment.
 *
 * <p>Two URLs get one key only if they name one resource: a crawler that merged more would skip
 * pages. So the query's order, "www.", a trailing slash and the case of the path all stay.
 */
public final class Urls {
  private static final Map<String, Integer> DEFAULT_PORTS =
      Map.of("http", 80, "https", 443, "ws", 80, "wss", 443, "ftp", 21);
  private static final int MAX_PORT = 65_535;

  private Urls() {}

  public static String canonical(String value) {
    String url = Text.before(Text.trim(value), '#');
    int schemeEnd = url.indexOf("://");
    if (!isScheme(url, schemeEnd)) {
      throw invalid(value, "it must start with a scheme, such as https://");
    }
    String scheme = url.substring(0, schemeEnd).toLowerCase(Locale.ROOT);
    int authorityStart = schemeEnd + "://".length();
    int queryStart = Text.before(url, '?').length();
    int slash = url.indexOf('/', authorityStart);
    int pathStart = slash < 0 ? queryStart : Math.min(slash, queryStart);
    return scheme
        + "://"
        + authority(url.substring(authorityStart, pathStart), scheme, value)
        + withoutDotSegments(PercentEncoding.normalise(url.substring(pathStart, queryStart)))
        + PercentEncoding.normalise(url.substring(queryStart));
  }

  private static boolean isScheme(String url, int end) {
    for (int i = 1; i < end; i++) {
      char c = url.charAt(i);
      if (!Text.isLetter(c) && !Text.isDigit(c) && c != '+' && c != '-' && c != '.') {
        return false;
      }
    }
    return end > 0 && Text.isLetter(url.charAt(0));
  }

  private static String authority(String authority, String scheme, String value) {
    if (authority.isEmpty() && scheme.equals("file")) {
      return "";
    }
    if (authority.indexOf('\\') >= 0) {
      throw invalid(value, "programs disagree on which host a backslash leaves");
    }
    int hostStart = authority.lastIndexOf('@') + 1;
    int colon = authority.lastIndexOf(':');
    int hostEnd = colon < hostStart || authority.endsWith("]") ? authority.length() : colon;
    if (hostStart == hostEnd) {
      throw invalid(value, "it has no host");
    }
    String host = host(authority.substring(hostStart, hostEnd), value);
    if (hostStart == 0 && hostEnd == authority.length()) {
      return host;
    }
    String user = PercentEncoding.normalise(authority.substring(0, hostStart));
    return user + host + port(authority.substring(hostEnd), scheme, value);
  }

  /**
   * Leaves numeric hosts as they are written, since browsers read 010 as octal and lists do not.
   */
  private static String host(String host, String value) {
    if (host.startsWith("[")) {
      String address = Addresses.canonical(host);
      return address.indexOf(':') < 0 ? address : '[' + address + ']';
    }
    String decoded = decodedHost(host);
    if (decoded.indexOf('%') >= 0) {
      throw invalid(value, "its host has a broken % escape");
    }
    return Domains.host(decoded);
  }

  /** Returns a host without its % escapes, or as it is if one of them is broken. */
  static String decodedHost(String host) {
    try {
      return host.indexOf('%') < 0 ? host : URLDecoder.decode(host, UTF_8);
    } catch (IllegalArgumentException malformed) {
      return host;
    }
  }

  /** Takes and returns either nothing, or a colon and what follows it. */
  private static String port(String port, String scheme, String value) {
    if (port.length() <= 1) {
      return "";
    }
    int number =
        Text.isNumber(port, 1) && port.length() < 10
            ? Integer.parseInt(port, 1, port.length(), 10)
            : -1;
    if (number < 0 || number > MAX_PORT) {
      throw invalid(value, "its port must be a number up to " + MAX_PORT);
    }
    return number == DEFAULT_PORTS.getOrDefault(scheme, -1) ? "" : ":" + number;
  }

  private static String withoutDotSegments(String path) {
    if (!path.contains("/.")) {
      return path.isEmpty() ? "/" : path;
    }
    List<String> kept = new ArrayList<>();
    boolean dots = false;
    for (String segment : path.substring(1).split("/", -1)) {
      dots = segment.equals(".") || segment.equals("..");
      if (!dots) {
        kept.add(segment);
      } else if (segment.equals("..") && !kept.isEmpty()) {
        kept.remove(kept.size() - 1);
      }
    }
    if (dots) {
      kept.add("");
    }
    return '/' + String.join("/", kept);
  }

  private static InvalidKeyException invalid(String value, String reason) {
    return new InvalidKeyException(value, "is not a URL: " + reason);
  }
}

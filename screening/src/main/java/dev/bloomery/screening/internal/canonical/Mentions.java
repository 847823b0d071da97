package dev.bloomery.screening.internal.canonical;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the hosts, senders or URLs that a cell of a log or a table names. What it returns is still
 * to be checked by a key rule.
 */
public final class Mentions {
  private static final String SCHEME = "[a-zA-Z][a-zA-Z0-9+.-]{0,30}+://";

  /** A path may hold separators, so a URL ends only at one before a space or another URL. */
  private static final Pattern URL_END =
      Pattern.compile("[,;|]\\s|\\t|\\s(?=[\"'<]?" + SCHEME + ")|[,;|](?=" + SCHEME + ")|\\?");

  private static final Pattern QUERY_END =
      Pattern.compile("[,;|]\\s|\\t|\\s(?=[\"'<]?" + SCHEME + ")");

  /** Browsers take any number of slashes, either way round, after the web's own schemes. */
  private static final Pattern STARTS_AS_URL =
      Pattern.compile("(?i:https?|wss?|ftp):[/\\\\]*+|" + SCHEME + "|//");

  /** How Java prints a socket's address: any name, a slash, the address and the port. */
  private static final Pattern SOCKET =
      Pattern.compile("([^/:]*+)/([\\d.]{7,15}+|\\[[^]]++]):\\d++");

  /** An address with a prefix length is a network, unless that leaves it no neighbour. */
  private static final Pattern NETWORK =
      Pattern.compile("[\\d.]++/(?!32$)\\d++|[^:]*+:[^:/]*+:[^/]*+/(?!128$)\\d++");

  private static final Pattern WORD = Pattern.compile("[^\\s,;|\"'<>(){}=]++");

  /** A quoted name is matched too, so that an address inside it is passed over. */
  private static final Pattern SENDER =
      Pattern.compile("(?:\"[^\"]*+\"|[^\\s<>,;:|(){}\\[\\]\"@]++)(@[^\\s<>,;|(){}\\[\\]\"'?]++)?");

  /** As in a certificate or a cookie's domain, where it stands for any label. */
  private static final Pattern WILDCARD = Pattern.compile("^\\*?\\.");

  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(\\[[^]]*+]|[^:]*+|(?i:::ffff:)[\\d.]{7,15}+):[\\w-]*+");

  private static final Pattern SCHEMELESS =
      Pattern.compile(
          "(?://)?+(?:[^\\s/?#@:.]++\\.[^\\s/?#@:]++|\\[[^]]++])(?::\\d++)?+(?:[/?#].*+)?");

  private Mentions() {}

  /** Returns the hosts of a cell's URLs, addresses and {@code host:port} pairs. */
  public static List<String> hosts(String cell) {
    List<String> hosts = new ArrayList<>();
    for (String item : items(Defanged.restore(cell))) {
      Matcher scheme = STARTS_AS_URL.matcher(item);
      boolean url = scheme.lookingAt();
      String rest = url ? item.substring(scheme.end()) : item;
      String authority = Text.before(Text.before(Text.before(rest, '/'), '?'), '#');
      Matcher socket = SOCKET.matcher(item);
      if (socket.matches()) {
        addHost(socket.group(1), hosts);
        addHost(socket.group(2), hosts);
      } else if (url || !NETWORK.matcher(item).matches()) {
        // Browsers end the host at a backslash and other programs do not, so both hosts count.
        addHost(Text.before(authority, '\\'), hosts);
        if (authority.indexOf('\\') >= 0) {
          addHost(authority, hosts);
        }
      }
    }
    return hosts;
  }

  private static void addHost(String authority, List<String> hosts) {
    String host = authority.substring(authority.lastIndexOf('@') + 1);
    // A W3C log writes the space between two addresses as a plus.
    host = WILDCARD.matcher(host.startsWith("+") ? host.substring(1) : host).replaceFirst("_.");
    Matcher port = HOST_AND_PORT.matcher(host);
    host = port.matches() ? port.group(1) : host;
    if (host.indexOf(':') < 0) {
      host = Urls.decodedHost(host.replace("[", "").replace("]", ""));
    }
    // A word without a dot is a name or a remark, and not a top-level domain.
    if (host.indexOf('.') >= 0 || host.indexOf(':') >= 0 || !Text.isAscii(host)) {
      hosts.add(host);
    }
  }

  /** Returns a cell's e-mail addresses. */
  public static List<String> senders(String cell) {
    String text = Text.trim(Defanged.restore(cell));
    List<String> senders = new ArrayList<>();
    for (Matcher sender = SENDER.matcher(text); sender.find(); ) {
      if (sender.group(1) != null) {
        senders.add(sender.group().startsWith("'") ? sender.group().substring(1) : sender.group());
      }
    }
    // Without another address, a quoted one is no display name: the cell is a JSON array or such.
    return senders.isEmpty() && text.indexOf('"') >= 0 ? senders(text.replace('"', ' ')) : senders;
  }

  /** Returns a cell's URLs, and one without a scheme under both http and https. */
  public static List<String> urls(String cell) {
    List<String> urls = new ArrayList<>();
    for (String item : items(Defanged.restore(cell))) {
      urls.addAll(withScheme(item));
    }
    return urls;
  }

  /** Returns a URL as it is, or under http and https if it starts with its host. */
  public static List<String> withScheme(String url) {
    if (!SCHEMELESS.matcher(url).matches()) {
      return List.of(url);
    }
    String rest = url.startsWith("//") ? url : "//" + url;
    return List.of("http:" + rest, "https:" + rest);
  }

  /** Splits a cell into words and URLs. */
  private static List<String> items(String cell) {
    List<String> items = new ArrayList<>();
    Matcher word = WORD.matcher(cell);
    Matcher urlEnd = URL_END.matcher(cell);
    Matcher queryEnd = QUERY_END.matcher(cell);
    int end = 0;
    for (int at = 0; at < cell.length() && word.find(at); ) {
      int start = word.start();
      at = word.end();
      if (word.group().indexOf('/') >= 0 || word.group().indexOf('?') >= 0) {
        // URLs in quotes can share an end, which is then sought once.
        if (end <= start) {
          end = urlEnd.find(start) ? urlEnd.start() : cell.length();
          if (cell.startsWith("?", end)) {
            end = queryEnd.find(end) ? queryEnd.start() : cell.length();
          }
        }
        int opening = start == 0 ? -1 : "\"'<(".indexOf(cell.charAt(start - 1));
        int closing = opening < 0 ? -1 : "\"'>)".charAt(opening);
        while (at < end && cell.charAt(at) != closing) {
          at++;
        }
      }
      items.add(Text.trim(cell.substring(start, at)));
    }
    return items;
  }
}

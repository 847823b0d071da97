package dev.bloomery.examples;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import dev.bloomery.screening.Blocklist;
import dev.bloomery.screening.BlocklistRule;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/** Answers 403 to listed clients and for listed URLs, on a server behind a proxy. */
final class Interceptor extends Filter {
  /** Only a proxy of your own, which overwrites this header, makes it trustworthy. */
  static final String CLIENT = "X-Real-IP";

  private static final String SITE = "https://shop.example";

  private final Blocklist clients =
      Blocklist.of(BlocklistRule.IP, List.of("203.0.113.0/24 ; scanners", "2001:db8::/48"), 1e-9);
  private final Blocklist urls =
      Blocklist.of(BlocklistRule.URL, List.of(SITE + "/uploads/invoice.exe"), 1e-9);

  @Override
  public void doFilter(HttpExchange call, Chain next) throws IOException {
    String forwarded = call.getRequestHeaders().getFirst(CLIENT);
    String client =
        forwarded != null ? forwarded : call.getRemoteAddress().getAddress().getHostAddress();
    // The path alone, or any query would get a request past the list.
    URI target = call.getRequestURI();
    if (clients.mightContain(client) || urls.mightContain(SITE + target.getRawPath())) {
      Loopback.reply(call, 403, "blocked");
    } else {
      next.doFilter(call);
    }
  }

  @Override
  public String description() {
    return "blocks listed clients and URLs";
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    try (Loopback server = new Loopback(path -> "welcome", new Interceptor())) {
      for (String client : List.of("198.51.100.7", "203.0.113.7", "2001:DB8::7")) {
        for (String path : List.of("/", "/a/../uploads/%69nvoice.exe")) {
          int status = server.get(path, CLIENT, client).statusCode();
          System.out.println(status + "\t" + client + "\t" + path);
        }
      }
    }
  }
}

package dev.bloomery.redis.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code redis[s]://[[USER]:PASSWORD@]HOST[:PORT]/NAME[?db=N]}, or of the same with
 * {@code valkey[s]}. Whatever stands before an {@code @} may be a password, so it never becomes a
 * host, a name or part of a message.
 */
public record RedisAddress(
    boolean tls,
    String host,
    int port,
    int database,
    String name,
    @Nullable String user,
    @Nullable String password) {

  private static final int DEFAULT_PORT = 6379;

  // java.net.URI refuses names such as {a}b and hosts with an underscore, which Redis users have.
  private static final String FORM =
      "(?i)(?:redis|valkey)(?<tls>s)?://(?:(?<user>[^:/]*)(?::(?<password>[^/]*))?@)?"
          + "(?<host>\\[[0-9a-f:.]+]|[^:/@\\[]+)(?::(?<port>\\d{1,5}))?"
          + "/(?<name>[^?@]+)(?:\\?db=(?<db>\\d{1,9}))?";

  /** Returns whether a text is meant as such a URL, even if it is mistyped. */
  public static boolean isUrl(String text) {
    return text.indexOf(':') > 0 && text.matches("(?is)\\s*(redis|valkey)[\\w+-]*:(/.*|.*@.*)");
  }

  /** Returns whether a text starts as a login does, with or without a scheme before it. */
  public static boolean hasLogin(String text) {
    int colon = text.indexOf(':');
    boolean isDrive = colon == 1 && text.startsWith("\\", 2);
    return colon >= 0
        && !isDrive
        && text.lastIndexOf('/', colon) < 0
        && text.indexOf('@', colon) > 0;
  }

  /** Returns a message without the logins of the URLs that it quotes, whatever their schemes. */
  public static String withoutLogins(String message) {
    return message.indexOf('@') < 0
        ? message
        : message
            .replaceAll("(?s)(\\w\\w:/+).*@", "$1")
            .replaceAll("(?<![^\\s'])[^\\s':]*:\\S*@", "");
  }

  /** Reads a URL, and takes the credentials that it lacks from the environment. */
  public static RedisAddress parse(String url, Function<String, Optional<String>> environment) {
    Matcher parts = Pattern.compile(FORM).matcher(url);
    if (!parts.matches()) {
      // The text is left out, since there is no telling where in it a password is.
      throw new IllegalArgumentException(
          url.matches("(?s).*://.*/.*@.*")
              ? "a Redis URL with a / before an @ is ambiguous; write a / in the password as %2F, and an @ in the name as %40"
              : "a filter in Redis is named redis://HOST[:PORT]/NAME[?db=N], with any login before the host");
    }
    String name = parts.group("name");
    if (parts.group("db") == null && name.matches("\\d+(/.*)?")) {
      throw new IllegalArgumentException(
          "'%s' is ambiguous, since a number may be a database or part of the filter's name; write /NAME?db=%s for that database, or add ?db=0 to keep the name"
              .formatted(name, name.split("/", 2)[0]));
    }
    // As redis-cli has it, a lone word before the @ is the password.
    boolean hasBoth = parts.group("password") != null;
    return new RedisAddress(
        parts.group("tls") != null,
        parts.group("host"),
        parts.group("port") == null ? DEFAULT_PORT : Integer.parseInt(parts.group("port")),
        parts.group("db") == null ? 0 : Integer.parseInt(parts.group("db")),
        name.replace("%40", "@").replace("%25", "%"),
        decoded(hasBoth ? parts.group("user") : null)
            .or(() -> environment.apply("BLOOMERY_REDIS_USER"))
            .orElse(null),
        decoded(parts.group(hasBoth ? "password" : "user"))
            .or(() -> environment.apply("BLOOMERY_REDIS_PASSWORD"))
            .or(() -> environment.apply("REDISCLI_AUTH"))
            .orElse(null));
  }

  private static Optional<String> decoded(@Nullable String part) {
    if (part == null || part.isEmpty()) {
      return Optional.empty();
    }
    // A plus sign, and a percent sign that starts no escape, stand for themselves.
    String escaped = part.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    return Optional.of(URLDecoder.decode(escaped, UTF_8));
  }

  /** Returns the URL without its credentials. */
  @Override
  public String toString() {
    String path = name.replaceAll("%(?=25|40)", "%25").replace("@", "%40");
    return "redis%s://%s:%s/%s%s"
        .formatted(tls ? "s" : "", host, port, path, database == 0 ? "" : "?db=" + database);
  }
}

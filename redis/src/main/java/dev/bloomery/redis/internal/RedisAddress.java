package dev.bloomery.redis.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts of {@code redis[s]://[[USER]:PASSWORD@]HOST[:PORT]/NAME[?db=N]}. */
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
      "(?i)redis(?<tls>s)?://(?:(?<user>[^:/]*)(?::(?<password>[^/]*))?@)?"
          + "(?<host>\\[[0-9a-f:.]+]|[^:/@\\[]+)(?::(?<port>\\d{1,5}))?"
          + "/(?<name>[^?]+)(?:\\?db=(?<db>\\d{1,9}))?";

  /** Returns whether a text is meant as such a URL. */
  public static boolean isUrl(String text) {
    return text.regionMatches(true, 0, "redis://", 0, 8)
        || text.regionMatches(true, 0, "rediss://", 0, 9);
  }

  /** Reads a URL, and takes the credentials that it lacks from the environment. */
  public static RedisAddress parse(
      String url, Function<String, Optional<String>> environment, Consumer<String> warnings) {
    Matcher parts = Pattern.compile(FORM).matcher(url);
    if (!parts.matches()) {
      // The text is left out, since there is no telling where in it a password is.
      throw new IllegalArgumentException(
          "a filter in Redis is named redis://[USER:PASSWORD@]HOST[:PORT]/NAME[?db=N]");
    }
    String name = parts.group("name");
    if (parts.group("db") == null && name.matches("\\d+(/.*)?")) {
      warnings.accept(
          "'%s' is a filter's name in database 0; to choose a database, write /NAME?db=%s, and ?db=0 to keep this one"
              .formatted(name, name.split("/", 2)[0]));
    }
    // As redis-cli has it, a lone word before the @ is the password.
    boolean hasBoth = parts.group("password") != null;
    return new RedisAddress(
        parts.group("tls") != null,
        parts.group("host"),
        parts.group("port") == null ? DEFAULT_PORT : Integer.parseInt(parts.group("port")),
        parts.group("db") == null ? 0 : Integer.parseInt(parts.group("db")),
        name,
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
    return "redis%s://%s:%s/%s%s"
        .formatted(tls ? "s" : "", host, port, name, database == 0 ? "" : "?db=" + database);
  }
}

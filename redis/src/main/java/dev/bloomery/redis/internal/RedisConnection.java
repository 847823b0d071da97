package dev.bloomery.redis.internal;

import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.RedisFilters;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.SafeEncoder;

/** Connects to a server or a cluster, one step at a time, so that a refusal names the step. */
public final class RedisConnection implements Closeable {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int REPLY_MILLIS = 30_000;

  private final UnifiedJedis client;
  private final RedisFilters filters;

  /**
   * Connects.
   *
   * @param javaOptions where the user sets the system properties of this process
   */
  public RedisConnection(RedisAddress address, String javaOptions) throws IOException {
    client = open(address, javaOptions);
    filters = JedisFilters.using(client);
  }

  /** Returns the filters that it reaches. */
  public RedisFilters filters() {
    return filters;
  }

  @Override
  public void close() {
    client.close();
  }

  private static UnifiedJedis open(RedisAddress address, String javaOptions) throws IOException {
    HostAndPort server = new HostAndPort(address.host(), address.port());
    String refused = "the login (%s); set BLOOMERY_REDIS_PASSWORD";
    try (Jedis probe = new Jedis(server, config(address, 0))) {
      boolean cluster = isCluster(probe);
      if (address.database() != 0) {
        refused = "to select the database (%s)";
        probe.select(address.database());
      }
      JedisClientConfig config = config(address, address.database());
      if (!cluster) {
        return RedisClient.builder().hostAndPort(server).clientConfig(config).build();
      }
      refused = "to list the cluster's nodes (%s)";
      probe.sendCommand(Protocol.Command.CLUSTER, "SLOTS");
      return RedisClusterClient.builder().nodes(Set.of(server)).clientConfig(config).build();
    } catch (JedisDataException refusal) {
      throw new IOException(
          address + ": the server refused " + refused.formatted(refusal.getMessage()), refusal);
    } catch (JedisException failure) {
      String hint =
          address.tls()
              ? "; for certificates, set javax.net.ssl.trustStore or keyStore in " + javaOptions
              : "";
      Throwable reason = Objects.requireNonNullElse(failure.getCause(), failure);
      throw new IOException(address + ": " + reason.getMessage() + hint, failure);
    }
  }

  /** Asks with HELLO, which no ACL forbids. */
  private static boolean isCluster(Jedis probe) {
    try {
      List<?> facts =
          (List<?>) SafeEncoder.encodeObject(probe.sendCommand(Protocol.Command.HELLO, "2"));
      return facts.contains("cluster");
    } catch (JedisAccessControlException noLogin) {
      throw noLogin;
    } catch (JedisDataException unknownCommand) {
      // A proxy, which stands for one server.
      return false;
    }
  }

  private static JedisClientConfig config(RedisAddress address, int database) {
    // Without a password Jedis would not log in, and the user would silently be "default".
    boolean userAlone = address.user() != null && address.password() == null;
    return DefaultJedisClientConfig.builder()
        .serverDefaultProtocol()
        .user(address.user())
        .password(userAlone ? "" : address.password())
        .database(database)
        .sslOptions(address.tls() ? tls() : null)
        .connectionTimeoutMillis(CONNECT_MILLIS)
        .socketTimeoutMillis(REPLY_MILLIS)
        .build();
  }

  /** Jedis heeds the JDK's properties for whom to trust, but not those for who we are. */
  private static SslOptions tls() {
    String keyStore = System.getProperty("javax.net.ssl.keyStore");
    char[] password = System.getProperty("javax.net.ssl.keyStorePassword", "").toCharArray();
    return keyStore == null
        ? SslOptions.defaults()
        : SslOptions.builder().keystore(new File(keyStore), password).build();
  }
}

package dev.bloomery.redis.internal.client;

/** Refuses a client that is too old, before it can fail for want of a class. */
public final class ClientVersions {
  private ClientVersions() {}

  public static void checkJedis() {
    require("redis.clients.jedis.RedisProtocol", "Jedis", "5.0 to 8");
  }

  public static void checkLettuce() {
    require("io.lettuce.core.api.sync.RedisFunctionCommands", "Lettuce", "6.3 to 7");
  }

  /** Looks for a class that came with the oldest version, since shaded jars state no version. */
  private static void require(String landmark, String client, String versions) {
    try {
      Class.forName(landmark, false, ClientVersions.class.getClassLoader());
    } catch (ClassNotFoundException older) {
      throw new IllegalStateException(
          "Bloomery works with " + client + " " + versions + ", and this " + client + " is older",
          older);
    }
  }
}

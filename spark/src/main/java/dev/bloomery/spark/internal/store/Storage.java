package dev.bloomery.spark.internal.store;

import dev.bloomery.redis.internal.RedisAddress;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/** A session's file systems and its settings for filters, on the driver and in tasks. */
public final class Storage implements Serializable {
  /** The setting for how much of one lookup's filters an executor loads. It maps the rest. */
  private static final String MAX_HEAP_BYTES = "spark.bloomery.maxHeapBytes";

  /** Unless that is set, it is the heap divided by this. */
  private static final int HEAP_SHARE = 8;

  /** The setting for the largest filter that the driver writes as one file. */
  private static final String SPLIT_BYTES = "spark.bloomery.splitBytes";

  final long splitBytes;
  private final long maxHeapBytes;
  private final Broadcast<SerializableConfiguration> hadoop;

  /** Takes the session's settings as they are now. */
  public Storage(SparkSession session) {
    String limit = session.conf().get(MAX_HEAP_BYTES, null);
    maxHeapBytes = limit == null ? -1 : JavaUtils.byteStringAsBytes(limit);
    splitBytes = JavaUtils.byteStringAsBytes(session.conf().get(SPLIT_BYTES, "64m"));
    hadoop =
        JavaSparkContext.fromSparkContext(session.sparkContext())
            .broadcast(new SerializableConfiguration(session.sessionState().newHadoopConf()));
  }

  /** Refuses a name that can be no file, before a query plan shows it. */
  public static void checkName(String name) {
    if (RedisAddress.isUrl(name)) {
      throw new IllegalArgumentException(
          "Spark only builds filters in Redis, and needs a file for the rest; make one with"
              + " 'bloomery copy'");
    }
    HadoopPath.refuseLogin(name);
  }

  /** Returns a name as a full path. */
  public String qualify(String name) throws IOException {
    return find(name).toString();
  }

  /** Returns whether anything has a name. */
  public boolean exists(String name) throws IOException {
    return find(name).exists();
  }

  HadoopPath find(String name) throws IOException {
    checkName(name);
    return HadoopPath.of(name, hadoop());
  }

  Configuration hadoop() {
    return hadoop.value().value();
  }

  long maxHeapBytes() {
    return maxHeapBytes < 0 ? Runtime.getRuntime().maxMemory() / HEAP_SHARE : maxHeapBytes;
  }
}

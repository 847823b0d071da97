package dev.bloomery.spark.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;

/** A Spark whose two executors are processes of their own, with one core each. */
public final class Cluster {
  private Cluster() {}

  /**
   * Prepares a session. Spark starts executors from an installation, so {@code SPARK_HOME} must
   * name a folder; an empty one does, since they get this process's class path.
   */
  public static SparkSession.Builder withHeaps(int megabytes) throws IOException {
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    return SparkSession.builder()
        .master("local-cluster[2,1," + megabytes + "]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.executor.memory", megabytes + "m")
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config("spark.scheduler.minRegisteredResourcesRatio", "1")
        .config("spark.cores.max", "2");
  }

  /** Returns what the driver read and wrote during some work, in files and sockets, on Linux. */
  public static long bytesMovedByDriver(Callable<?> work) throws Exception {
    long before = bytesMoved();
    Object unused = work.call();
    return bytesMoved() - before;
  }

  private static long bytesMoved() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/io")).stream()
        .filter(line -> line.matches("[rw]char: \\d+"))
        .mapToLong(line -> Long.parseLong(line.substring("rchar: ".length())))
        .sum();
  }
}

package dev.bloomery.spark.internal.store;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.internal.format.Header;
import dev.bloomery.redis.internal.RedisAddress;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * A filter's file as it was when a query was planned. Tasks use that filter or fail, so that one
 * query never has the answers of two.
 */
public final class FilterFile implements Serializable {
  /** The setting for the largest filter that an executor loads. It maps any larger one. */
  private static final String MAX_HEAP_BYTES = "spark.bloomery.maxHeapBytes";

  /** Unless that is set, it is the heap divided by this. */
  private static final int HEAP_SHARE = 8;

  /** What tells one filter at a path from the next. Checksums stand still under a mapped writer. */
  record Version(String path, long checksums, long modified) implements Serializable {}

  final Version version;
  final boolean checksumStale;
  private final FilterKind kind;
  private final String keysId;
  private final long seed;
  private final long[] shape;
  private final int payloadAt;
  private final long bytes;
  private final long maxHeapBytes;
  private final Broadcast<SerializableConfiguration> hadoop;

  private FilterFile(Version version, Header header, SparkSession session, Configuration hadoop) {
    FilterHeader summary = header.summary();
    this.version = version;
    this.checksumStale = summary.checksumStale();
    this.kind = summary.kind();
    this.keysId = summary.keysId();
    this.seed = summary.seed();
    this.shape = header.shape();
    this.payloadAt = header.length();
    this.bytes = header.fileBytes();
    String limit = session.conf().get(MAX_HEAP_BYTES, null);
    this.maxHeapBytes = limit == null ? -1 : JavaUtils.byteStringAsBytes(limit);
    this.hadoop =
        JavaSparkContext.fromSparkContext(session.sparkContext())
            .broadcast(new SerializableConfiguration(hadoop));
  }

  /** Refuses a name that can be no file, before a query plan shows it. */
  public static void checkName(String name) {
    if (RedisAddress.isUrl(name)) {
      throw new IllegalArgumentException(
          "Spark looks keys up in a file, not in Redis; make one with 'bloomery copy'");
    }
    HadoopPath.refuseLogin(name);
  }

  /** Reads the two ends of a file, on the driver. */
  public static FilterFile inspect(String name, SparkSession session) {
    checkName(name);
    try {
      return read(name, session);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
  }

  private static FilterFile read(String name, SparkSession session) throws IOException {
    Configuration hadoop = session.sessionState().newHadoopConf();
    HadoopPath place = HadoopPath.of(name, hadoop);
    FileStatus status = place.files().getFileStatus(place.path());
    if (status.isDirectory()) {
      throw new IOException(place + " is a folder, not a filter");
    }
    try (FSDataInputStream in = place.files().open(place.path())) {
      Header header = Header.read(in);
      header.checkSize(status.getLen());
      if (header.summary().kind() == FilterKind.PACKED) {
        throw new FilterFormatException("it is packed; unpack it first");
      }
      return new FilterFile(
          new Version(place.toString(), checksums(header, in), status.getModificationTime()),
          header,
          session,
          hadoop);
    } catch (FilterFormatException fault) {
      throw new FilterFormatException(place + ": " + fault.getMessage());
    }
  }

  /** Returns the kind of the filter. */
  public FilterKind kind() {
    return kind;
  }

  /** Returns the id of its keys. */
  public String keysId() {
    return keysId;
  }

  /** Returns the seed of their hash. */
  public long seed() {
    return seed;
  }

  /** Returns the numbers that fix its geometry. */
  public long[] shape() {
    return shape.clone();
  }

  /** Returns where in the file its words start. */
  public int payloadAt() {
    return payloadAt;
  }

  /** Returns the size of the file. */
  public long bytes() {
    return bytes;
  }

  /** Opens the file, unless it has become another filter. */
  public FSDataInputStream open() throws IOException {
    HadoopPath place = place();
    FSDataInputStream in;
    try {
      in = place.files().open(place.path());
    } catch (FileNotFoundException missing) {
      throw new IOException(
          this + " is gone, or is not on a file system that the executors share", missing);
    }
    try {
      if (checksums(Header.read(in), in) != version.checksums()) {
        throw new IOException(this + " was replaced after the query was planned; plan it again");
      }
      return in;
    } catch (IOException | RuntimeException failure) {
      in.close();
      throw failure;
    }
  }

  /** Returns the checksum that the file ends with. */
  int payloadChecksum() {
    return Integer.reverseBytes((int) version.checksums());
  }

  long maxHeapBytes() {
    return maxHeapBytes < 0 ? Runtime.getRuntime().maxMemory() / HEAP_SHARE : maxHeapBytes;
  }

  HadoopPath place() throws IOException {
    return HadoopPath.of(version.path(), hadoop.value().value());
  }

  static long checksums(Header header, FSDataInputStream in) throws IOException {
    in.seek(header.fileBytes() - Integer.BYTES);
    return (long) header.checksumIf(false) << Integer.SIZE | Integer.toUnsignedLong(in.readInt());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FilterFile file && version.equals(file.version);
  }

  @Override
  public int hashCode() {
    return version.hashCode();
  }

  /** Returns the path. The seed is left out of query plans, since it may be a secret. */
  @Override
  public String toString() {
    return version.path();
  }
}

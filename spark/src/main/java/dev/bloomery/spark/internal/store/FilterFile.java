package dev.bloomery.spark.internal.store;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.internal.format.Header;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Objects;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * A filter's file as it was when a query was planned. Tasks use that filter or fail, so that one
 * query never has the answers of two.
 */
public final class FilterFile implements Serializable {
  /** What tells one filter at a path from the next. Checksums stand still under a mapped writer. */
  record Version(String path, long checksums, long modified) implements Serializable {}

  final Version version;
  final boolean checksumStale;
  private final Storage storage;
  private final String keysId;
  private final long seed;
  private final long[] shape;
  private final int payloadAt;
  private final long bytes;

  /** Its notes can take megabytes, so tasks do without. */
  private final transient @Nullable FilterHeader header;

  private FilterFile(Version version, Header header, Storage storage) {
    FilterHeader summary = header.summary();
    this.version = version;
    this.storage = storage;
    this.header = summary;
    this.checksumStale = summary.checksumStale();
    this.keysId = summary.keysId();
    this.seed = summary.seed();
    this.shape = header.shape();
    this.payloadAt = header.length();
    this.bytes = header.fileBytes();
  }

  /** Reads the two ends of a file. */
  public static FilterFile inspect(String name, Storage storage) throws IOException {
    return inspect(storage.find(name), storage);
  }

  static FilterFile inspect(HadoopPath place, Storage storage) throws IOException {
    FileStatus status = place.status();
    if (status.isDirectory()) {
      throw new IOException(place + " is a folder, not a filter");
    }
    try (FilterReader reader = FilterReader.open(place)) {
      if (reader.index == null) {
        reader.header.checkSize(status.getLen());
      }
      if (reader.header.summary().kind() == FilterKind.PACKED) {
        throw new FilterFormatException("it is packed; unpack it first");
      }
      Version version =
          new Version(place.toString(), reader.checksums(), status.getModificationTime());
      return new FilterFile(version, reader.header, storage);
    } catch (FilterFormatException fault) {
      throw new FilterFormatException(place + ": " + fault.getMessage());
    }
  }

  /** Returns its header, in the process that inspected it. */
  public FilterHeader header() {
    return Objects.requireNonNull(header);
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

  /** Returns the size of the file, with its parts. */
  public long bytes() {
    return bytes;
  }

  /** Opens the file, unless it has become another filter. */
  public FilterReader open() throws IOException {
    FilterReader reader;
    try {
      reader = FilterReader.open(place());
    } catch (FileNotFoundException missing) {
      throw new IOException(
          this + " is gone, or is not on a file system that the executors share", missing);
    }
    try {
      if (reader.checksums() != version.checksums()) {
        throw new IOException(this + " was replaced after the query was planned; plan it again");
      }
      return reader;
    } catch (IOException | RuntimeException failure) {
      reader.close();
      throw failure;
    }
  }

  /** Deletes the file, and then its parts. */
  public void delete() throws IOException {
    HadoopPath place = place();
    place.files().delete(place.path(), false);
    place.files().delete(place.parts(), true);
  }

  HadoopPath place() throws IOException {
    return storage.find(version.path());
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

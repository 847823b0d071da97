package dev.bloomery.spark.internal.store;

import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.PartIndex;
import dev.bloomery.internal.format.PartIndex.Part;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** An open filter on Hadoop. One that is split reads as the ordinary file that its parts make. */
public final class FilterReader implements Closeable {
  final Header header;
  final @Nullable PartIndex index;
  private final HadoopPath place;
  private final FSDataInputStream file;
  private InputStream joined = InputStream.nullInputStream();

  private FilterReader(HadoopPath place, FSDataInputStream file) throws IOException {
    this.place = place;
    this.file = file;
    Header first = Header.readAny(file);
    index = first.isSplit() ? PartIndex.read(first, file) : null;
    header = index == null ? first : index.header();
  }

  static FilterReader open(HadoopPath place) throws IOException {
    FSDataInputStream file = place.open();
    try {
      return new FilterReader(place, file);
    } catch (IOException | RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  /** Returns the bytes from a position on, until the next call. Closing this reader closes them. */
  public InputStream from(long position) throws IOException {
    if (index == null) {
      file.seek(position);
      return file;
    }
    PartIndex parts = index;
    joined.close();
    joined = parts.join((part, offset) -> openPart(parts, part, offset), position);
    return joined;
  }

  /** Returns the header's checksum in the high half, and the payload's in the low one. */
  long checksums() throws IOException {
    if (index == null) {
      file.seek(header.fileBytes() - Integer.BYTES);
    }
    int payload = index == null ? Integer.reverseBytes(file.readInt()) : index.payloadChecksum();
    return (long) header.checksumIf(false) << Integer.SIZE | Integer.toUnsignedLong(payload);
  }

  private InputStream openPart(PartIndex parts, Part part, long offset) throws IOException {
    Path path = new Path(place.parts(), parts.nameOf(part));
    FSDataInputStream in;
    try {
      in = place.files().open(path);
    } catch (FileNotFoundException absent) {
      throw PartIndex.missing(path);
    }
    try {
      in.seek(offset);
      return in;
    } catch (IOException failure) {
      in.close();
      throw failure;
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      joined.close();
    }
  }
}

package dev.bloomery.internal.format;

import dev.bloomery.FilterFormatException;
import dev.bloomery.internal.io.PartFolder;
import dev.bloomery.internal.math.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The index of a split filter, whose payload is cut into files that many machines can write at
 * once. Readers see the ordinary file that the parts would make, and check that as any other.
 */
public final class PartIndex {
  private static final int MAX_PARTS = 1 << 20;
  private static final int MAX_PART_BYTES = 1 << 30;
  private static final int ENTRY_BYTES = 2 * Long.BYTES;

  /**
   * A stretch of the payload, in a file that never changes.
   *
   * @param id what its file is named after
   */
  public record Part(long id, long bytes) {
    /** Refuses a size that no part can have. */
    public Part {
      Limits.checkRange("a part's size", bytes, Long.BYTES, MAX_PART_BYTES);
      if (bytes % Long.BYTES != 0) {
        throw new IllegalArgumentException("a part of " + bytes + " bytes is not whole words");
      }
    }
  }

  /** The storage that has the parts. */
  public interface Opener {
    /** Returns a part's bytes from an offset on. */
    InputStream open(Part part, long offset) throws IOException;
  }

  private final Header header;
  private final long generation;
  private final List<Part> parts;
  private final int payloadChecksum;

  /** Where in the ordinary file each part starts, and then where the payload ends. */
  private final long[] starts;

  /**
   * Describes a filter.
   *
   * @param header that of the ordinary file
   * @param generation what the folder of these parts is named after
   */
  public PartIndex(Header header, long generation, List<Part> parts, int payloadChecksum) {
    Limits.checkRange("the number of parts", parts.size(), 1, MAX_PARTS);
    this.header = header;
    this.generation = generation;
    this.parts = List.copyOf(parts);
    this.payloadChecksum = payloadChecksum;
    starts = new long[parts.size() + 1];
    starts[0] = header.length();
    for (int i = 0; i < parts.size(); i++) {
      starts[i + 1] = starts[i] + parts.get(i).bytes();
    }
    if (starts[parts.size()] != header.fileBytes() - Integer.BYTES) {
      throw new IllegalArgumentException("its parts do not add up to its payload");
    }
  }

  /** Reads and checks the rest of a file whose header {@linkplain Header#isSplit is split}. */
  public static PartIndex read(Header split, InputStream in) throws IOException {
    byte[] rest = in.readNBytes((MAX_PARTS + 2) * ENTRY_BYTES);
    ByteBuffer fields = Header.buffer(rest);
    if (rest.length % ENTRY_BYTES != 0
        || rest.length == 0
        || fields.getInt(rest.length - Integer.BYTES) != checksum(split, rest)) {
      throw Damage.of("its list of parts is cut off, or fails the checksum");
    }
    try {
      long generation = fields.getLong();
      List<Part> parts = new ArrayList<>();
      while (fields.remaining() > ENTRY_BYTES) {
        parts.add(new Part(fields.getLong(), fields.getLong()));
      }
      return new PartIndex(split.withSplit(false), generation, parts, fields.getInt());
    } catch (IllegalArgumentException refusal) {
      throw Damage.of(refusal);
    }
  }

  /** Writes the index's file. */
  public void write(OutputStream out) throws IOException {
    Header split = header.withSplit(true);
    byte[] rest = new byte[(parts.size() + 1) * ENTRY_BYTES];
    ByteBuffer fields = Header.buffer(rest).putLong(generation);
    parts.forEach(part -> fields.putLong(part.id()).putLong(part.bytes()));
    fields.putInt(payloadChecksum).putInt(checksum(split, rest));
    out.write(split.bytes());
    out.write(rest);
    out.flush();
  }

  private static int checksum(Header split, byte[] rest) {
    CRC32C crc = new CRC32C();
    crc.update(split.bytes());
    crc.update(rest, 0, rest.length - Integer.BYTES);
    return (int) crc.getValue();
  }

  /** Returns the header of the ordinary file. */
  public Header header() {
    return header;
  }

  /** Returns what the folder of its parts is named after. */
  public long generation() {
    return generation;
  }

  /** Returns the parts, in the payload's order. */
  public List<Part> parts() {
    return parts;
  }

  /** Returns the checksum that the ordinary file ends with. */
  public int payloadChecksum() {
    return payloadChecksum;
  }

  /** Returns where a part is within the {@link PartFolder}. */
  public String nameOf(Part part) {
    return PartFolder.nameOf(generation) + "/" + PartFolder.nameOf(part.id());
  }

  /** Returns the fault of a part that is not where the index says. */
  public static FilterFormatException missing(Object part) {
    return new FilterFormatException(
        "its part "
            + part
            + " is missing; a split filter moves with its .parts folder, and 'bloomery copy'"
            + " makes one file of it");
  }

  /** Opens a part of the index that is at a local path, and checks its size. */
  public FileChannel openPart(Path index, Part part) throws IOException {
    Path path = PartFolder.of(index).resolve(nameOf(part));
    FileChannel file;
    try {
      file = FileChannel.open(path);
    } catch (NoSuchFileException absent) {
      throw missing(path);
    }
    long size = file.size();
    if (size != part.bytes()) {
      file.close();
      throw Damage.of("its part " + path + " has " + size + " bytes, not " + part.bytes());
    }
    return file;
  }

  /** Reads the ordinary file of the index that is at a local path, from a position on. */
  public InputStream join(Path index, long position) {
    return join(
        (part, offset) -> Channels.newInputStream(openPart(index, part).position(offset)),
        position);
  }

  /** Reads the ordinary file from a position on, with one part open at a time. */
  public InputStream join(Opener storage, long position) {
    return new Joined(storage, position);
  }

  private final class Joined extends InputStream {
    private final Opener storage;
    private long position;
    private @Nullable InputStream current;
    private long currentEnd;

    Joined(Opener storage, long position) {
      this.storage = storage;
      this.position = position;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (length == 0 || position == header.fileBytes()) {
        return length == 0 ? 0 : -1;
      } else if (current == null) {
        current = openNext();
      }
      int count = current.read(bytes, offset, (int) Math.min(length, currentEnd - position));
      if (count < 0) {
        throw Damage.cutOff();
      }
      position += count;
      if (position == currentEnd) {
        close();
      }
      return count;
    }

    private InputStream openNext() throws IOException {
      int found = Arrays.binarySearch(starts, position);
      int part = found >= 0 ? found : -found - 2;
      if (part < 0) {
        currentEnd = header.length();
        return new ByteArrayInputStream(header.bytes(), (int) position, header.length());
      } else if (part == parts.size()) {
        currentEnd = header.fileBytes();
        byte[] end = new byte[Integer.BYTES];
        Header.buffer(end).putInt(payloadChecksum);
        return new ByteArrayInputStream(end, (int) (position - starts[part]), end.length);
      }
      currentEnd = starts[part + 1];
      return storage.open(parts.get(part), position - starts[part]);
    }

    @Override
    public void close() throws IOException {
      if (current != null) {
        current.close();
        current = null;
      }
    }
  }
}

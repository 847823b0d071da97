package dev.bloomery.internal.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/** The bytes before a payload, as docs/format.md lays them out. */
public final class Header {
  /** Where the header's checksum is. It changes with any other byte of the header. */
  public static final int CHECKSUM_AT = 16;

  /** The length of the part that holds the flags and the header's checksum. */
  private static final int PREFIX_BYTES = 20;

  /** The length of a header without its shape, texts and padding. */
  private static final int FIXED_BYTES = 62;

  private static final byte[] MAGIC = {(byte) 0x89, 'B', 'L', 'O', 'O', 'M', '\r', '\n'};
  private static final FilterKind[] KINDS = FilterKind.values();
  private static final int VERSION = 1;

  /** Version 1 with a longer header, which a release that reads only that would call damaged. */
  private static final int LONG_VERSION = 2;

  private static final int VERSION_AT = 8;
  private static final int FLAGS_AT = 10;
  private static final int LENGTH_AT = 12;

  private static final short STALE = 1;
  private static final short SPLIT = 2;
  private static final int MAX_BYTES = 128 << 10;
  private static final int MAX_LONG_BYTES = 65 << 20;
  private static final int PAGE_BYTES = 4096;
  private static final long LARGE_PAYLOAD = 64 << 10;

  private final byte[] bytes;
  private final FilterHeader summary;
  private final long[] shape;

  private Header(byte[] bytes) {
    this.bytes = bytes;
    ByteBuffer in = buffer(bytes).position(PREFIX_BYTES);
    FilterKind kind = kind(in.getInt());
    long payloadBytes = Limits.checkRange("payload size", in.getLong(), 0, 1L << 56);
    long seed = in.getLong();
    long capacity = Limits.checkRange("capacity", in.getLong(), 0, Long.MAX_VALUE);
    double rate = in.getDouble();
    if (!(rate >= 0 && rate <= 1)) {
      throw new IllegalArgumentException("its rate is " + rate);
    }
    shape = new long[in.getChar()];
    for (int i = 0; i < shape.length; i++) {
      shape[i] = in.getLong();
    }
    String keysId = Limits.checkKeysId(getText(in));
    Map<String, String> metadata = getNotes(in);
    boolean stale = Limits.checkCode("flags", in.getChar(FLAGS_AT), SPLIT + 1) == STALE;

    summary =
        new FilterHeader(
            VERSION,
            kind,
            keysId,
            seed,
            capacity,
            rate,
            boxed(shape),
            metadata,
            payloadBytes,
            stale);
  }

  /** Returns what {@link #encode} would store. */
  public static FilterHeader summaryOf(Spec<?> spec, long[] shape, long payloadBytes) {
    return new FilterHeader(
        VERSION,
        spec.kind(),
        spec.keys().id(),
        spec.keys().seed(),
        spec.capacity(),
        spec.rate(),
        boxed(shape),
        spec.metadata().asMap(),
        payloadBytes,
        false);
  }

  /** Returns a header's shape, which must have exactly so many numbers. */
  public static long[] shapeOf(FilterHeader header, int expected) {
    Limits.checkRange("shape length", header.shape().size(), expected, expected);
    long[] shape = new long[expected];
    for (int i = 0; i < expected; i++) {
      shape[i] = header.shape().get(i);
    }
    return shape;
  }

  private static List<Long> boxed(long[] shape) {
    Long[] numbers = new Long[shape.length];
    for (int i = 0; i < shape.length; i++) {
      numbers[i] = shape[i];
    }
    return List.of(numbers);
  }

  /** Returns the header of a filter. */
  public static byte[] encode(Spec<?> spec, long[] shape, long payloadBytes) {
    byte[] keysId = spec.keys().id().getBytes(UTF_8);
    List<byte[]> notes = new ArrayList<>();
    for (Map.Entry<String, String> note : spec.metadata().asMap().entrySet()) {
      notes.add(note.getKey().getBytes(UTF_8));
      notes.add(note.getValue().getBytes(UTF_8));
    }
    int noteBytes = 0;
    for (byte[] text : notes) {
      noteBytes += Character.BYTES + text.length;
    }
    int used = FIXED_BYTES + shape.length * Long.BYTES + keysId.length + noteBytes;
    int version = noteBytes > Metadata.MAX_BYTES ? LONG_VERSION : VERSION;
    // A page would be 1% of a ribbon filter of a million keys, whose blocks need no alignment.
    boolean paged = payloadBytes >= LARGE_PAYLOAD && spec.kind() != FilterKind.RIBBON;
    int alignment = paged ? PAGE_BYTES : Long.BYTES;
    byte[] bytes = new byte[(used + alignment - 1) & -alignment];

    ByteBuffer out = buffer(bytes);
    out.put(MAGIC).putShort((short) version).putInt(LENGTH_AT, bytes.length).position(PREFIX_BYTES);
    out.putInt(spec.kind().code()).putLong(payloadBytes).putLong(spec.keys().seed());
    out.putLong(spec.capacity()).putDouble(spec.rate()).putChar((char) shape.length);
    for (long number : shape) {
      out.putLong(number);
    }
    putText(out, keysId).putChar((char) (notes.size() / 2));
    notes.forEach(text -> putText(out, text));
    return sealed(bytes);
  }

  /** Returns whether a stream starts as every filter in this format does. */
  public static boolean hasMagic(InputStream in) throws IOException {
    return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
  }

  /** Reads and checks a header, leaving the stream at the payload. */
  public static Header read(InputStream in) throws IOException {
    Header header = readAny(in);
    if (header.isSplit()) {
      throw new FilterFormatException(
          "it is the index of a split filter; open it by its path, or make one file of it with"
              + " 'bloomery copy'");
    }
    return header;
  }

  /** Like {@link #read}, for a reader that can reach the parts if it {@link #isSplit}. */
  public static Header readAny(InputStream in) throws IOException {
    byte[] prefix = new byte[PREFIX_BYTES];
    int got = in.readNBytes(prefix, 0, PREFIX_BYTES);
    int known = Math.min(got, MAGIC.length);
    if (known == 0 || !Arrays.equals(prefix, 0, known, MAGIC, 0, known)) {
      throw notOurs(Arrays.copyOf(prefix, got), in);
    }
    if (got < PREFIX_BYTES) {
      throw Damage.cutOff();
    }
    ByteBuffer fields = buffer(prefix);
    int version = fields.getChar(VERSION_AT);
    if (version != VERSION && version != LONG_VERSION) {
      throw new FilterFormatException(
          "the file has format version "
              + version
              + ", and this release reads versions 1 and 2"
              + (version > LONG_VERSION ? "; it needs a newer one" : ""));
    }
    int length = fields.getInt(LENGTH_AT);
    int longest = version == VERSION ? MAX_BYTES : MAX_LONG_BYTES;
    if (length < PREFIX_BYTES || length > longest || length % Long.BYTES != 0) {
      throw Damage.of("its header claims " + length + " bytes");
    }
    // A long header grows as it is read, so a false length costs no memory.
    byte[] bytes = prefix;
    for (int have = PREFIX_BYTES; have < length; have = bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.min(length, Math.max(MAX_BYTES, 2 * have)));
      if (in.readNBytes(bytes, have, bytes.length - have) < bytes.length - have) {
        throw Damage.cutOff();
      }
    }
    if (fields.getInt(CHECKSUM_AT) != checksum(bytes)) {
      throw Damage.of("its header fails the checksum");
    }
    try {
      return new Header(bytes);
    } catch (BufferUnderflowException e) {
      throw Damage.of("its header ends inside a field");
    } catch (IllegalArgumentException e) {
      throw Damage.of(e);
    }
  }

  private static FilterFormatException notOurs(byte[] start, InputStream rest) throws IOException {
    if (start.length == 0) {
      return new FilterFormatException("not a Bloomery file: it is empty");
    }
    Lookalike other = Lookalike.of(start, (long) start.length + rest.available());
    return new FilterFormatException(
        "not a Bloomery file; "
            + (other == null
                ? "another system's filter needs its class in bloomery-compat, or --format"
                : other.describe()));
  }

  /** Returns what callers may know of the header. */
  public FilterHeader summary() {
    return summary;
  }

  /** Returns the header's own size, which is where the payload starts. */
  public int length() {
    return bytes.length;
  }

  /** Returns whether a {@link PartIndex} follows in place of the payload. */
  public boolean isSplit() {
    return buffer(bytes).getShort(FLAGS_AT) == SPLIT;
  }

  Header withSplit(boolean split) {
    return new Header(flagged(split ? SPLIT : 0));
  }

  byte[] bytes() {
    return bytes;
  }

  /** Returns the size of the whole file. */
  public long fileBytes() {
    return bytes.length + summary.payloadBytes() + Integer.BYTES;
  }

  /** Refuses a file or an array that is not exactly as long as this header says. */
  public void checkSize(long size) throws FilterFormatException {
    if (size < fileBytes()) {
      throw new FilterFormatException(
          "the filter is cut off: the file has " + size + " of " + fileBytes() + " bytes");
    }
    if (size > fileBytes()) {
      throw Damage.of((size - fileBytes()) + " stray bytes follow it");
    }
  }

  /** Returns the numbers that fix the structure's geometry. */
  public long[] shape() {
    return shape.clone();
  }

  /** Returns the numbers that fix the structure's geometry, which must be exactly so many. */
  public long[] shape(int expected) {
    return shapeOf(summary, expected);
  }

  /** Returns the stored filter's spec under its own seed, or refuses another kind or other keys. */
  public <K> Spec<K> spec(FilterKind kind, Keys<K> keys) throws FilterFormatException {
    if (summary.kind() != kind) {
      throw new FilterFormatException(
          "it holds a " + summary.kind() + " filter, not a " + kind + " filter");
    }
    if (!summary.keysId().equals(keys.id())) {
      throw new FilterFormatException(
          "it holds " + summary.keysId() + " keys, but was opened with " + keys.id() + " keys");
    }
    if (keys.seed() != 0 && keys.seed() != summary.seed()) {
      throw new FilterFormatException("it was built with another seed than the keys given have");
    }
    Metadata metadata = Metadata.of(summary.metadata());
    return new Spec<>(
        kind, keys.withSeed(summary.seed()), summary.capacity(), summary.rate(), metadata);
  }

  /** Returns the first bytes of this header with the stale flag set or cleared. */
  public byte[] prefix(boolean stale) {
    return Arrays.copyOf(flagged(stale ? STALE : 0), PREFIX_BYTES);
  }

  private byte[] flagged(short flags) {
    return sealed(buffer(bytes.clone()).putShort(FLAGS_AT, flags).array());
  }

  /** Returns this header's checksum with the stale flag set or cleared. */
  public int checksumIf(boolean stale) {
    return buffer(prefix(stale)).getInt(CHECKSUM_AT);
  }

  static ByteBuffer buffer(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  private static byte[] sealed(byte[] header) {
    buffer(header).putInt(CHECKSUM_AT, checksum(header));
    return header;
  }

  private static int checksum(byte[] header) {
    CRC32C crc = new CRC32C();
    crc.update(header, 0, CHECKSUM_AT);
    crc.update(header, PREFIX_BYTES, header.length - PREFIX_BYTES);
    return (int) crc.getValue();
  }

  private static FilterKind kind(int code) {
    for (FilterKind kind : KINDS) {
      if (kind.code() == code) {
        return kind;
      }
    }
    throw new Limits.UnknownCodeException("filter kind", code);
  }

  private static ByteBuffer putText(ByteBuffer out, byte[] utf8) {
    return out.putChar((char) utf8.length).put(utf8);
  }

  private static Map<String, String> getNotes(ByteBuffer in) {
    int count = in.getChar();
    if (count == 0) {
      return Map.of();
    }
    Map<String, String> notes = new TreeMap<>();
    for (int i = 0; i < count; i++) {
      notes.put(getText(in), getText(in));
    }
    return Metadata.of(notes).asMap();
  }

  private static String getText(ByteBuffer in) {
    byte[] utf8 = new byte[in.getChar()];
    in.get(utf8);
    return new String(utf8, UTF_8);
  }
}

package dev.bloomery.compat;

import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.Serializable;
import java.util.List;
import java.util.zip.CRC32C;

/** What is serialized for a filter: its stored form, with the checksum that the format lacks. */
@SuppressWarnings("ArrayRecordComponent") // It is written or read once, and never compared.
record SerialForm(Reader reader, Keys<?> keys, byte[] stored, long checksum)
    implements Serializable {
  /** Loads one format, and holds whatever else that takes. */
  interface Reader extends Serializable {
    Object load(InputStream in, Keys<?> keys) throws IOException;
  }

  /** The formats that need nothing but their keys. */
  enum Plain implements Reader {
    BIP37,
    GO,
    GUAVA,
    PARQUET,
    SPARK;

    @Override
    public Object load(InputStream in, Keys<?> keys) throws IOException {
      return switch (this) {
        case BIP37 -> Bip37Filter.load(in, keys);
        case GO -> GoFilter.load(in, keys);
        case GUAVA -> GuavaFilter.load(in, keys);
        case PARQUET -> ParquetFilter.load(in, keys);
        case SPARK -> SparkFilter.load(in, keys);
      };
    }
  }

  record Bip158(String blockHash) implements Reader {
    @Override
    public Object load(InputStream in, Keys<?> keys) throws IOException {
      return Bip158Filter.load(in, keys, blockHash);
    }
  }

  record Textbook(List<TextbookHash> hashes) implements Reader {
    @Override
    public Object load(InputStream in, Keys<?> keys) throws IOException {
      return TextbookFilter.load(in, keys, hashes);
    }
  }

  static SerialForm of(Reader reader, Keys<?> keys, StorableFilter filter) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    filter.save(out);
    byte[] stored = out.toByteArray();
    return new SerialForm(reader, keys, stored, checksumOf(stored));
  }

  private static long checksumOf(byte[] stored) {
    CRC32C crc = new CRC32C();
    crc.update(stored);
    return crc.getValue();
  }

  private Object readResolve() throws InvalidObjectException {
    if (checksum != checksumOf(stored)) {
      throw new InvalidObjectException("the filter is damaged: its checksum does not match");
    }
    try {
      return reader.load(new ByteArrayInputStream(stored), ForeignKeys.restored(keys));
    } catch (IOException damage) {
      throw new InvalidObjectException(damage.getMessage());
    }
  }
}

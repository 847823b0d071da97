package dev.bloomery.file;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.bitmap.Bitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.counting.DLeftFilter;
import dev.bloomery.counting.DynamicCountFilter;
import dev.bloomery.counting.SpectralBloomFilter;
import dev.bloomery.cuckoo.CuckooFilter;
import dev.bloomery.fuse.FuseFilter;
import dev.bloomery.internal.format.Envelope;
import java.io.IOException;
import java.nio.file.Path;

/** Reads filter files of any kind. Test the result for the capabilities that you need. */
public final class FilterFiles {
  private FilterFiles() {}

  /** Reads a file's header, which takes the same time at any size. */
  public static FilterHeader readHeader(Path path) throws IOException {
    return Envelope.readHeader(path).summary();
  }

  /**
   * Checks a whole file against its checksums, in constant memory. If the header that it returns
   * has {@link FilterHeader#checksumStale()}, the payload could not be checked.
   *
   * @throws FilterFormatException if the file is damaged
   */
  public static FilterHeader verify(Path path) throws IOException {
    return Envelope.verify(path).summary();
  }

  /** Loads a filter of any kind and any keys, to be asked with keys that are already encoded. */
  public static NativeFilter<byte[]> load(Path path) throws IOException {
    return load(path, Keys.encoded(readHeader(path).keysId()));
  }

  /** Loads a filter of any kind. */
  public static <K> NativeFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return switch (readHeader(path).kind()) {
      case BLOOM -> BloomFilter.load(path, keys);
      case SCALABLE -> ScalableBloomFilter.load(path, keys);
      case COUNTING -> CountingBloomFilter.load(path, keys);
      case SPECTRAL -> SpectralBloomFilter.loadEither(path, keys);
      case DYNAMIC_COUNT -> DynamicCountFilter.load(path, keys);
      case D_LEFT -> DLeftFilter.load(path, keys);
      case CUCKOO -> CuckooFilter.load(path, keys);
      case FUSE -> FuseFilter.load(path, keys);
      case BITMAP -> Bitmap.load(path, keys);
      case PACKED -> throw new FilterFormatException(path + ": it is packed; unpack it first");
      case WINDOW -> WindowFilter.load(path, keys);
    };
  }
}

package dev.bloomery.bitmap;

import dev.bloomery.Ability;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;

/**
 * How the bitmap is sized, made and read.
 *
 * @hidden It is public only so that the registry, in another package, can name it.
 */
@SuppressWarnings({"exports", "InvalidBlockTag"})
public final class BitmapCodecs {
  /** Its one variant. */
  public static final List<Codec> ALL = List.of(new BitmapCodec());

  private BitmapCodecs() {}

  private static final class BitmapCodec extends Codec {
    private BitmapCodec() {
      super(
          FilterKind.BITMAP,
          "bitmap",
          "exact, for the numbers below the capacity",
          KeyedBitmap.class,
          Ability.GROW,
          Ability.DEDUPE,
          Ability.EXACT);
    }

    @Override
    public long bits(Sizing sizing) {
      return Bitmap.bitsFor(sizing.capacity());
    }

    @Override
    public double rateAt(Sizing sizing, long keys) {
      return 0;
    }

    @Override
    public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
      return new Bitmap().withKeys(keys);
    }

    @Override
    public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
        throws IOException {
      return Bitmap.parse(spec, header, payload);
    }

    @Override
    public Sizing complete(Sizing asked) {
      return new Sizing(asked.capacity(), 0);
    }

    /** Nothing is hashed, so any seed will do. */
    @Override
    public <K> Spec<K> specOf(Header header, Keys<K> keys) throws FilterFormatException {
      return super.specOf(header, keys.withSeed(0));
    }
  }
}

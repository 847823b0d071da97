package dev.bloomery.examples;

import dev.bloomery.Keys;
import dev.bloomery.bitmap.Bitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.compat.Bip158Filter;
import dev.bloomery.compat.GuavaFilter;
import dev.bloomery.compressed.Transmission;
import dev.bloomery.testing.Manual;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.redisson.client.codec.Codec;
import redis.clients.jedis.UnifiedJedis;

/** Checks the Java blocks of the README, and of the pages that need no framework. */
public class ManualTest {
  @TestFactory
  List<DynamicTest> blocks(@TempDir Path work) throws IOException {
    return Manual.tests("examples", new Given(), work);
  }

  /** The names that the blocks take as given. */
  public static class Given extends Manual.Scope {
    public record Visit(long user, String url) {}

    public record Order(byte number) {
      public byte[] toBytes() {
        return new byte[] {number};
      }
    }

    public final List<String> urls = List.of("https://example.com/a", "https://example.com/b");
    public final List<String> dictionary = List.of("colour", "flavour");
    public final List<String> serials = List.of("04:a1", "04:a2");
    public final List<String> lines = List.of("192.0.2.0/24", "2001:db8::1");
    public final List<byte[]> walletScripts = List.of(new byte[] {0x51});
    public final String blockHash = "1f".repeat(32);
    public final String alert = "disk full";
    public final String key = "alice";
    public final long maxBytes = 1 << 20;
    public final Bitmap banned = new Bitmap().set(7);
    public final BloomView<String> mapped = BloomFilter.create(Keys.STRING, 1_000, 0.01);
    public final BloomView<String> inRedis = mapped;
    public final BloomFilter<String> lastSent =
        BloomFilter.create(Keys.STRING, Transmission.plan(1_000_000, 2_000_000));
    public Path path;
    public Path merged;
    public Path packed;
    public Path unpacked;
    public Path first;
    public Path second;

    /** What is written to {@code out} can be read from {@code in}. */
    public OutputStream out;

    public InputStream in;
    public UnifiedJedis jedis;
    public Codec codec;

    public void send(String message) {}

    @Override
    public List<String> packages() {
      return List.of("io.netty.buffer");
    }

    @Override
    public boolean needsServer(String block) {
      return block.contains("JedisFilters") || block.contains("codec.getValueEncoder");
    }

    @Override
    public void prepare(String block) throws IOException {
      path = folder.resolve("filter");
      merged = folder.resolve("merged");
      packed = folder.resolve("packed");
      unpacked = folder.resolve("unpacked");
      first = Files.write(folder.resolve("first"), lines);
      second = first;
      Files.writeString(folder.resolve("hosts"), "0.0.0.0 tracker.example\n");
      out = Files.newOutputStream(folder.resolve("wire"));
      in = Channels.newInputStream(FileChannel.open(folder.resolve("wire")));
      if (block.contains("GuavaFilter.load")) {
        GuavaFilter.create(Keys.STRING, 1_000, 0.01).save(path);
      } else if (block.contains("Bip158Filter.load")) {
        Bip158Filter.create(Keys.BYTES, walletScripts, blockHash).save(out);
      } else if (block.contains("BloomFilter.load(path")) {
        BloomFilter.create(Keys.STRING, 1_000, 0.01).save(path);
      }
    }
  }
}

package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Filter;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.source.Compression;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.output.Output;
import dev.bloomery.cli.output.RowRouter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads input as the commands do, given their arguments and standard input. */
public final class Reading {
  @Mixin public final InputOptions options = new InputOptions();
  @Mixin final ExactOptions exact = new ExactOptions();
  @Parameters List<String> files = new ArrayList<>();

  @Option(names = "-k")
  List<String> arguments = new ArrayList<>();

  @Option(names = "-v")
  boolean invert;

  public final List<String> warnings = new ArrayList<>();
  public final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private InputStream stdin = InputStream.nullInputStream();
  long selected;

  public static Reading with(Object... args) {
    return CommandLine.populateCommand(
        new Reading(), Arrays.stream(args).map(Object::toString).toArray(String[]::new));
  }

  public Reading of(String text) {
    return of(text.getBytes(UTF_8));
  }

  public Reading of(byte[] bytes) {
    return of(new ByteArrayInputStream(bytes));
  }

  public Reading of(InputStream stream) {
    stdin = stream;
    return this;
  }

  public Input input() {
    return options.keysAndFiles(arguments, files, stdin, warnings::add);
  }

  /** Returns the keys that a list stores, as text. */
  public List<String> keys() throws IOException {
    List<String> keys = new ArrayList<>();
    input()
        .read(
            options.newFormat(ReadPurpose.LIST),
            ReadPurpose.LIST,
            batch -> batch.keys().forEach(key -> keys.add(new String(key, UTF_8))));
    return keys;
  }

  public BloomFilter<byte[]> build() throws IOException {
    return build(1000, 1e-9);
  }

  public BloomFilter<byte[]> build(long capacity, double rate) throws IOException {
    KeyFormat format = options.newFormat(ReadPurpose.LIST);
    BloomFilter<byte[]> filter =
        BloomFilter.create(format.keys(), capacity, format.filterRate(rate));
    Input input = input();
    input.read(format, ReadPurpose.LIST, batch -> batch.addTo(filter));
    filter.metadata().addExceptions(input.exceptions());
    return filter;
  }

  public String check(BloomFilter<?> filter) throws IOException {
    @SuppressWarnings("unchecked") // A hashed filter is asked by hash, whatever its type of key.
    Filter<byte[]> encoded = (Filter<byte[]>) filter;
    KeyFormat format = options.storedFormat(filter.keys().id());
    try (RowRouter selection = selection(!invert, out)) {
      input().check(format, encoded, exact, selection);
      selected = selection.selected();
    }
    return out.toString(UTF_8);
  }

  public String dedupe() throws IOException {
    KeyFormat format = options.newFormat(ReadPurpose.DEDUPE);
    BloomFilter<byte[]> seen = BloomFilter.create(format.keys(), 100_000, 1e-9);
    input().read(format, ReadPurpose.DEDUPE, batch -> batch.write(batch.addTo(seen), true, out));
    return out.toString(UTF_8);
  }

  static RowRouter selection(boolean wanted, OutputStream out) {
    Output stdout = new Output(Channels.newChannel(out), null);
    return new RowRouter(wanted, new RowRouter.Targets(stdout, null, null, false));
  }

  /** Returns the bytes that are the characters of a string. */
  static byte[] latin1(String text) {
    return text.getBytes(ISO_8859_1);
  }

  /** Returns the texts as members of a compressed file. */
  static byte[] compress(Compression format, String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out = format.compress(bytes)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  /** Returns a stream that never pauses, and gives up to so many bytes a read, at random. */
  public static InputStream ragged(String text, int most) {
    Random random = new Random(most);
    return new ByteArrayInputStream(text.getBytes(UTF_8)) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(1 + random.nextInt(most), length));
      }
    };
  }

  /** Returns a stream that gives so many bytes a read, and never says that it has more. */
  public static InputStream trickle(byte[] bytes, int step) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(step, length));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  /** Returns a stream of some text and then one character for ever. */
  public static InputStream endless(String start, char filler) {
    return new SequenceInputStream(
        new ByteArrayInputStream(start.getBytes(UTF_8)),
        new InputStream() {
          @Override
          public int read() {
            return filler;
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            Arrays.fill(into, offset, offset + length, (byte) filler);
            return length;
          }
        });
  }
}

package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.bloomery.Filter;
import dev.bloomery.cli.keys.KeyFormat;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A check without false positives, in three passes: the input, for the keys that pass the filter;
 * the list, for which of those are really in it; and the rows that the first pass put aside.
 *
 * <p>Only the keys that passed are in memory. The rows wait in a temporary file, since the input
 * may be a pipe. Each is stored as the numbers of its keys that passed, a tag, and its bytes.
 */
final class ExactCheck {
  private static final int ROW = -1;
  private static final int HEADER = -2;
  private static final int END = -3;
  private static final int BUFFER_BYTES = 64 << 10;

  private final KeyFormat format;
  private final Filter<byte[]> filter;
  private final boolean invert;
  private final Map<String, Integer> candidates = new HashMap<>();
  private final BitSet listed = new BitSet();
  private final ByteArrayOutputStream row = new ByteArrayOutputStream();
  private final Tally strangers = new Tally();
  private long entries;

  ExactCheck(KeyFormat format, Filter<byte[]> filter, boolean invert) {
    this.format = format;
    this.filter = filter;
    this.invert = invert;
  }

  long run(Input input, Input list, OutputStream out, Consumer<String> warnings)
      throws IOException {
    try (FileChannel file =
        FileChannel.open(Files.createTempFile("bloomery", ".rows"), READ, WRITE, DELETE_ON_CLOSE)) {
      DataOutputStream aside =
          new DataOutputStream(
              new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
      input.read(format, Use.CHECK, batch -> putAside(batch, aside));
      aside.writeInt(END);
      aside.flush();
      list.read(format, Use.LIST, this::confirm);
      requireSameList(warnings);
      return replay(
          new DataInputStream(
              new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES)),
          out);
    }
  }

  private void putAside(Batch batch, DataOutputStream aside) throws IOException {
    if (batch.hasHeader()) {
      batch.writeHeader(row);
      moveRow(HEADER, aside);
    }
    boolean[] passed = batch.lookUpKeys(filter);
    for (int i = 0; i < batch.size(); i++) {
      boolean candidate = false;
      for (int key = batch.keysStart(i); key < batch.keysStart(i + 1); key++) {
        if (passed[key]) {
          candidate = true;
          aside.writeInt(candidates.computeIfAbsent(keyOf(batch, key), k -> candidates.size()));
        }
      }
      if (candidate || invert) {
        batch.writeRow(i, row);
        moveRow(ROW, aside);
      }
    }
  }

  private void moveRow(int tag, DataOutputStream aside) throws IOException {
    aside.writeInt(tag);
    aside.writeInt(row.size());
    row.writeTo(aside);
    row.reset();
  }

  private void confirm(Batch batch) {
    boolean[] passed = batch.lookUpKeys(filter);
    entries += batch.keys().size();
    for (int i = 0; i < batch.keys().size(); i++) {
      int key = i;
      Integer number = candidates.get(keyOf(batch, key));
      if (number != null) {
        listed.set(number);
      } else if (!passed[key]) {
        strangers.count(() -> batch.placeOfKey(key));
      }
    }
  }

  /** The wrong list, or the wrong column of it, would turn true matches into clean misses. */
  private void requireSameList(Consumer<String> warnings) throws InputException {
    if (2 * strangers.total() > entries) {
      throw new InputException(
          "--exact",
          "%s of the list's %s entries are not in the filter; give the list that it was built from,"
                  .formatted(strangers.total(), entries)
              + " with --exact-column if that is a table");
    }
    strangers.report(
        warnings, "%s key%s of the --exact list cannot match, being absent from the filter");
  }

  private long replay(DataInputStream aside, OutputStream out) throws IOException {
    long selected = 0;
    boolean matches = false;
    for (int tag = aside.readInt(); tag != END; tag = aside.readInt()) {
      if (tag >= 0) {
        matches |= listed.get(tag);
        continue;
      }
      byte[] bytes = aside.readNBytes(aside.readInt());
      if (tag == HEADER) {
        out.write(bytes);
      } else if (matches != invert) {
        out.write(bytes);
        selected++;
      }
      matches = false;
    }
    return selected;
  }

  /** A string of bytes is as compact as an array, and stays fast in a map when hashes collide. */
  private static String keyOf(Batch batch, int key) {
    return new String(batch.keys().get(key), ISO_8859_1);
  }
}

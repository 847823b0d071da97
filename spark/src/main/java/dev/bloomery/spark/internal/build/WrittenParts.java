package dev.bloomery.spark.internal.build;

import dev.bloomery.StorableFilter;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.PartIndex;
import dev.bloomery.internal.format.PartIndex.Part;
import dev.bloomery.spark.internal.store.Destination;
import dev.bloomery.spark.internal.store.Generation;
import dev.bloomery.spark.internal.store.PayloadChecksum;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Pieces that the executors have written to storage, one part for each task. The driver gets only
 * their names and checksums, from the attempts that Spark accepted.
 */
final class WrittenParts implements Pieces {
  /** What a task reports. It is no record, since Kryo cannot read one. */
  private static final class Receipt implements Serializable {
    long id;
    long bytes;
    int checksum;
    long[][] summaries = {};
  }

  private final Generation generation;
  private final List<Receipt> receipts;

  private WrittenParts(Generation generation, List<Receipt> receipts) {
    this.generation = generation;
    this.receipts = receipts;
  }

  /** Runs the job, or returns null if an executor cannot write where the driver can. */
  static @Nullable WrittenParts write(
      JavaRDD<Tuple2<long[], byte[]>> pieces, Generation generation) {
    List<Receipt> receipts = pieces.mapPartitions(own -> writeOwn(own, generation)).collect();
    return receipts.size() == pieces.getNumPartitions()
        ? new WrittenParts(generation, receipts)
        : null;
  }

  private static Iterator<Receipt> writeOwn(
      Iterator<Tuple2<long[], byte[]>> own, Generation generation) throws IOException {
    if (!generation.isWritable()) {
      return List.<Receipt>of().iterator();
    }
    List<Tuple2<long[], byte[]>> pieces = new ArrayList<>();
    own.forEachRemaining(pieces::add);
    Receipt receipt = store(pieces.stream().map(Tuple2::_2).toList(), generation);
    receipt.summaries = pieces.stream().map(Tuple2::_1).toArray(long[][]::new);
    return List.of(receipt).iterator();
  }

  private static Receipt store(List<byte[]> stretches, Generation generation) throws IOException {
    Receipt receipt = new Receipt();
    CRC32C crc = new CRC32C();
    for (byte[] stretch : stretches) {
      crc.update(stretch);
      receipt.bytes += stretch.length;
    }
    receipt.checksum = (int) crc.getValue();
    receipt.id = receipt.bytes == 0 ? 0 : generation.write(stretches).id();
    return receipt;
  }

  @Override
  public List<long[]> summaries() {
    return receipts.stream().flatMap(receipt -> Arrays.stream(receipt.summaries)).toList();
  }

  @Override
  public long words() {
    return receipts.stream().mapToLong(receipt -> receipt.bytes).sum() / Long.BYTES;
  }

  /** What a kind has in its payload before and after the pieces becomes two more parts. */
  @Override
  public StorableFilter within(Frame frame) throws IOException {
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    int[] gap = new int[1];
    frame.write(
        rest,
        payload -> {
          payload.skip(words() * Long.BYTES);
          gap[0] = rest.size();
        });
    byte[] bytes = rest.toByteArray();
    Header header = Header.read(new ByteArrayInputStream(bytes));
    byte[] before = Arrays.copyOfRange(bytes, header.length(), gap[0]);
    byte[] after = Arrays.copyOfRange(bytes, gap[0], bytes.length - Integer.BYTES);

    List<Receipt> all = new ArrayList<>(receipts);
    all.add(0, store(List.of(before), generation));
    all.add(store(List.of(after), generation));
    all.removeIf(receipt -> receipt.bytes == 0);
    List<Part> parts = new ArrayList<>();
    int checksum = 0;
    for (Receipt receipt : all) {
      parts.add(new Part(receipt.id, receipt.bytes));
      checksum = PayloadChecksum.append(checksum, receipt.checksum, receipt.bytes);
    }
    return new Destination.Split(
        generation, new PartIndex(header, generation.id(), parts, checksum));
  }
}

package dev.bloomery.spark.internal.build;

import dev.bloomery.StorableFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.spark.internal.store.Destination;
import dev.bloomery.spark.internal.store.Generation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * A filter's words, as tasks made them. A piece is a pair of arrays, which any serializer takes: a
 * few numbers that sum it up, and its words.
 */
interface Pieces extends AutoCloseable {
  /** A kind's file, but for the words of the pieces. */
  interface Frame {
    void write(OutputStream out, Envelope.Body words) throws IOException;
  }

  /** Makes all the pieces of a filter of about so many bytes, in storage if it is large. */
  static Pieces make(JavaRDD<Tuple2<long[], byte[]>> pieces, long bytes, Destination target)
      throws IOException {
    Optional<Generation> generation = target.split(bytes);
    Pieces written = generation.isPresent() ? WrittenParts.write(pieces, generation.get()) : null;
    return written != null ? written : new RemoteWords(pieces);
  }

  /** Returns the summary of each piece, in order. */
  List<long[]> summaries();

  /** Returns the number of words in all the pieces. */
  long words();

  /** Returns what is to be committed. */
  StorableFilter within(Frame frame) throws IOException;

  /** Frees what the executors keep. */
  @Override
  default void close() {}
}

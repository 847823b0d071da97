package dev.bloomery.counting;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.table.Multiset;
import java.io.IOException;

/** A counting structure of hashes, which {@link TableFilter} locks. */
interface Table extends Multiset {
  /** Returns the size in memory. */
  long bits();

  FilterStats stats(long capacity, double rate);

  void clear();

  long[] shape();

  long payloadWords();

  void write(PayloadWriter payload) throws IOException;

  default FileImage image(Spec<?> spec, Envelope.Body body) {
    return new FileImage(spec, shape(), payloadWords() * Long.BYTES, body);
  }
}

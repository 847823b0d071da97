package dev.bloomery.spark.internal.job;

import dev.bloomery.spark.internal.store.FilterFile;
import java.util.Map;

/**
 * What a filter in a folder of runs says about itself, in its notes. Any other filter there counts
 * as a run before the first.
 *
 * @param number its place in the order in which runs were first recorded, from 1
 * @param stream the id of the stream whose micro-batch it was, or nothing
 * @param batch the id of that micro-batch
 * @param base the number of the run whose filter it extends, and so stands in for, or 0
 * @param keys at least as many as the filter holds
 */
record Run(long number, String stream, long batch, long base, long keys) {
  private static final String NOTE = "bloomery.run";
  private static final String NO_STREAM = "-";

  static Run of(FilterFile file) {
    String note = file.header().metadata().get(NOTE);
    if (note == null) {
      return new Run(0, "", 0, 0, file.header().capacity());
    } else if (!note.matches("\\d{1,18} \\S+( \\d{1,18}){3}")) {
      throw new IllegalArgumentException(file + " has a note " + NOTE + " that is no run's");
    }
    String[] fields = note.split(" ", -1);
    return new Run(
        Long.parseLong(fields[0]),
        fields[1].equals(NO_STREAM) ? "" : fields[1],
        Long.parseLong(fields[2]),
        Long.parseLong(fields[3]),
        Long.parseLong(fields[4]));
  }

  Map.Entry<String, String> note() {
    String source = stream.isEmpty() ? NO_STREAM : stream;
    return Map.entry(NOTE, number + " " + source + " " + batch + " " + base + " " + keys);
  }
}

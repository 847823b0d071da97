package dev.bloomery.fuzz;

import dev.bloomery.FilterFormatException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** A reader to fuzz, and valid inputs to start from. */
record Target(String name, Supplier<List<byte[]>> seeds, Attempt attempt) {
  interface Attempt {
    /**
     * Loads an input and uses the filter. It may write to the file.
     *
     * @throws FilterFormatException if the input is refused, which is the only failure allowed
     */
    void run(byte[] input, Path file) throws IOException;
  }

  @Override
  public String toString() {
    return name;
  }
}

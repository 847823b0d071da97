package dev.bloomery.cli.command;

import dev.bloomery.FilterFullException;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.Output;
import dev.bloomery.cli.units.Show;
import dev.bloomery.redis.RedisFilterException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.stream.Stream;

/** Runs a command line, and turns whatever goes wrong into one line and an exit code. */
public final class Bloomery {
  private Bloomery() {}

  /** Returns the exit code. */
  public static int run(Console console, String... arguments) {
    try {
      Job quick = Check.ofPlainKeys(arguments);
      Job job = quick != null ? quick : ArgumentParser.parse(arguments);
      // Rows that were selected before a fault in the input still go out.
      try (Closeable flush = console.out()::flush) {
        return job.run(console);
      } catch (OutOfMemoryError full) {
        if (job.subject() == null) {
          throw full;
        }
        throw new IOException(job.subject() + ": " + describe(full), full);
      }
    } catch (Output.ReaderGoneException enough) {
      return reportSuppressed(enough, console) ? Job.FAILED : Job.OK;
    } catch (IOException | RuntimeException | Error failure) {
      console.report(describe(failure));
      reportSuppressed(failure, console);
      return Job.FAILED;
    } finally {
      console.end();
    }
  }

  /** Returns whether this is {@code check FILTER -k KEY...}, which leaves nothing to clear up. */
  public static boolean isPlainCheck(String... arguments) {
    return Check.ofPlainKeys(arguments) != null;
  }

  /** Reports what else failed on the way out, such as a last save, and returns whether any did. */
  private static boolean reportSuppressed(Throwable first, Console console) {
    List<String> others =
        Stream.of(first.getSuppressed())
            .filter(other -> !(other instanceof Output.ReaderGoneException))
            .map(Bloomery::describe)
            .filter(message -> !message.equals(describe(first)))
            .distinct()
            .toList();
    others.forEach(console::report);
    return !others.isEmpty();
  }

  private static String describe(Throwable failure) {
    if (failure instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return describe(wrapper.getCause());
    } else if (failure instanceof NoSuchFileException missing && missing.getReason() == null) {
      return missing.getFile() + ": no such file";
    } else if (failure instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    } else if (failure instanceof OutOfMemoryError) {
      return "out of memory, with a heap of %s; allow more with BLOOMERY_OPTS=-Xmx..."
          .formatted(Show.size(Runtime.getRuntime().maxMemory()));
    }
    boolean explained =
        failure instanceof IOException
            || failure instanceof IllegalArgumentException
            || failure instanceof FilterFullException
            || failure instanceof RedisFilterException;
    return explained && failure.getMessage() != null ? failure.getMessage() : failure.toString();
  }
}

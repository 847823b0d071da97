package dev.bloomery.cli.command;

import dev.bloomery.FilterFullException;
import dev.bloomery.cli.units.Show;
import dev.bloomery.redis.RedisFilterException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Runs a command line, and turns whatever goes wrong into one line and an exit code. */
public final class Bloomery {
  private Bloomery() {}

  /** Returns the exit code. */
  public static int run(Console console, String... arguments) {
    try {
      Job quick = Check.ofPlainKeys(arguments);
      Job job = quick != null ? quick : Grammar.parse(arguments);
      // Rows that were selected before a fault in the input still go out.
      try (Closeable flush = console.out()::flush) {
        return job.run(console);
      }
    } catch (Output.ReaderGoneException enough) {
      return Job.OK;
    } catch (IOException | RuntimeException | OutOfMemoryError | InternalError failure) {
      console.report(describe(failure));
      return Job.FAILED;
    }
  }

  /** Returns whether this is {@code check FILTER -k KEY...}, which leaves nothing to clear up. */
  public static boolean isPlainCheck(String... arguments) {
    return Check.ofPlainKeys(arguments) != null;
  }

  private static String describe(Throwable failure) {
    if (failure instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return describe(wrapper.getCause());
    } else if (failure instanceof NoSuchFileException missing && missing.getReason() == null) {
      return missing.getFile() + ": no such file";
    } else if (failure instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    } else if (failure instanceof OutOfMemoryError) {
      return "out of memory, with a heap of %s; allow more with BLOOMERY_OPTS=-Xmx..., or raise -p"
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

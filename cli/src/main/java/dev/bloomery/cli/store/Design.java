package dev.bloomery.cli.store;

import dev.bloomery.Filter;
import java.io.IOException;

/** A way to build a filter. Its {@code toString} is the name that the command line uses. */
public sealed interface Design permits Kind, Format {
  /** Returns whether its filters have an ability. */
  boolean can(Ability ability);

  /**
   * Makes a filter on the heap. One that can {@link Ability#ADD} starts empty; any other is
   * complete, with the keys of the spool.
   */
  Filter<byte[]> make(Recipe recipe, Spool spool) throws IOException;
}

package dev.bloomery.cli.store;

import java.util.Optional;

/** What places need from the process that they are used in. */
public interface Surroundings {
  /** Returns the value of an environment variable, unless it is missing or empty. */
  Optional<String> variable(String name);

  /** Tells the user of something that does not stop the command. */
  void warn(String message);
}

package dev.bloomery.cli.store;

/** What a filter is opened for, which decides whether it is loaded or used where it lives. */
public enum Access {
  /** A few lookups. A large file is not read through, so damage to it may go unseen. */
  PEEK,
  /** Any number of lookups. A file is checked for damage first. */
  READ,
  /** A private copy on the heap. */
  COPY,
  /** Changes, which {@link Place#save} keeps. Other writers are shut out from now on. */
  WRITE
}

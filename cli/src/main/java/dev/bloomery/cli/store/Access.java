package dev.bloomery.cli.store;

/** What a filter is opened for, which decides whether it is loaded or used where it lives. */
public enum Access {
  /** Lookups in a large file that is not read through first, so that damage may go unseen. */
  UNVERIFIED,
  /** Any number of lookups. A file is checked for damage first. */
  READ,
  /** One pass over all its words. A Bloom filter of any size is checked, and then takes no heap. */
  SCAN,
  /** Changes, which {@link FilterLocation#save} keeps. Other writers are shut out from now on. */
  WRITE
}

package dev.bloomery;

/** How much of a file is checked for damage when it is mapped. */
public enum Verification {
  /**
   * The default: the file is read once, in constant memory, and checked against both checksums.
   * That leaves out the payload only while its {@linkplain FilterHeader#checksumStale() checksum is
   * stale}.
   */
  WHOLE_FILE,

  /**
   * Only the header and the file's size are checked, which takes the same time at any size. Damage
   * elsewhere can make keys look absent, so this is for a file that has been verified already.
   */
  HEADER_ONLY
}

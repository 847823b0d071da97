package dev.bloomery;

/** A filter has no room for a key. The refused add changed nothing. */
public final class FilterFullException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String reason;
  private final long accepted;

  /** Reports one refused key. */
  public FilterFullException(String reason) {
    this(reason, 0);
  }

  /** Reports a refused key that followed {@code accepted} others in its batch. */
  public FilterFullException(String reason, long accepted) {
    super(accepted == 0 ? reason : reason + " (" + accepted + " keys of the batch went in)");
    this.reason = reason;
    this.accepted = accepted;
  }

  /** Returns how many keys from the start of the batch went in. Their answers are valid. */
  public long accepted() {
    return accepted;
  }

  /** Returns this refusal as seen from a larger batch, whose earlier keys went in too. */
  public FilterFullException after(long earlierKeys) {
    return new FilterFullException(reason, accepted + earlierKeys);
  }
}

package dev.bloomery.redis;

import java.util.List;

/**
 * All that this module asks of a Redis client. Each request names one key, because a command on two
 * fails while their cluster slot is moving.
 */
@SuppressWarnings("ArrayRecordComponent") // Requests and replies are never compared.
interface Transport {
  /** A command whose reply is one string. */
  sealed interface Request {
    byte[] key();
  }

  /** Reads a string's bytes from {@code first} to {@code last} inclusive, or as many as it has. */
  record Read(byte[] key, int first, int last) implements Request {
    static Read all(String key) {
      return new Read(Bytes.text(key), 0, -1);
    }

    static Read of(byte[] key, int offset, int length) {
      return new Read(key, offset, offset + length - 1);
    }
  }

  /** Runs a script. */
  record Run(Script script, byte[] key, List<byte[]> arguments) implements Request {
    static Run of(Script script, String key, byte[]... arguments) {
      return new Run(script, Bytes.text(key), List.of(arguments));
    }
  }

  /**
   * What Redis answered.
   *
   * @param resent whether the request may have been sent more than once, and so have run before
   */
  record Reply(byte[] bytes, boolean resent) {}

  /**
   * Sends requests in a pipeline, following cluster redirects and loading scripts as needed. They
   * may run in any order; the replies are in the order of the requests.
   *
   * @throws RedisFilterException if any of them fails
   */
  List<Reply> send(List<? extends Request> requests);

  default byte[] send(Request request) {
    return send(List.of(request)).get(0).bytes();
  }
}

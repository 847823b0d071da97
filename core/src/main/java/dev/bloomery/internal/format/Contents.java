package dev.bloomery.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** Compares filters of any kind by what they would store, without holding a copy of either. */
public final class Contents {
  private Contents() {}

  /** Returns whether two filters have the same kind, keys id, seed, shape and payload. */
  public static boolean areEqual(FileImage one, FileImage other) {
    return one.spec().kind() == other.spec().kind()
        && one.spec().keys().id().equals(other.spec().keys().id())
        && one.spec().keys().seed() == other.spec().keys().seed()
        && Arrays.equals(one.shape(), other.shape())
        && one.payloadBytes() == other.payloadBytes()
        && Arrays.equals(digest(one), digest(other));
  }

  private static byte[] digest(FileImage image) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      OutputStream out = new DigestOutputStream(OutputStream.nullOutputStream(), digest);
      PayloadWriter payload = new PayloadWriter(out, image.payloadBytes());
      image.body().write(payload);
      payload.finish();
      return digest.digest();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
  }
}

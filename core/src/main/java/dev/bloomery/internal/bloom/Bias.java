package dev.bloomery.internal.bloom;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * One thread's right to write without a lock, until another revokes it: biased locking.
 *
 * <p>The owner sets {@code busy} and then reads {@code revoked}; a revoker sets {@code revoked} and
 * then reads {@code busy}. One of them sees the other only if each has a memory fence between the
 * two steps, and that fence is most of what a lock costs. So the revoker supplies both. It asks for
 * the owner's stack trace, for which HotSpot stops the owner at a safepoint and so fences it. See
 * Dice, Huang and Yang, "Asymmetric Dekker Synchronization" (2001).
 *
 * <p>A bias is never granted twice, so a former owner touches only flags that nobody reads. It
 * refers to its owner weakly, since a filter may outlive the thread that filled it.
 */
final class Bias extends WeakReference<Thread> {
  /** Belongs to no thread. */
  static final Bias NONE = new Bias(null);

  /** Whether this JVM is known to stop a thread for its stack trace. */
  static final boolean IS_SAFE = isHotSpot(System.getProperty("java.vm.name", ""));

  private static final VarHandle BUSY = findBusy();

  private volatile boolean revoked;

  @SuppressWarnings("UnusedVariable") // It is reached through BUSY.
  private boolean busy;

  Bias(@Nullable Thread owner) {
    super(owner);
  }

  /** Returns whether the calling thread is the owner. */
  boolean isMine() {
    return refersTo(Thread.currentThread());
  }

  /** Returns whether the calling thread may write. If so, it must {@link #exit} afterwards. */
  boolean enter() {
    if (!isMine()) {
      return false;
    }
    BUSY.setOpaque(this, true);
    if (revoked) {
      exit();
      return false;
    }
    return true;
  }

  void exit() {
    BUSY.setRelease(this, false);
  }

  /** Keeps the owner from entering again. It may still be {@link #isBusy} with one write. */
  void revoke() {
    revoked = true;
    Thread owner = get();
    if (owner != null) {
      StackTraceElement[] unused = owner.getStackTrace();
    }
  }

  boolean isBusy() {
    return (boolean) BUSY.getVolatile(this);
  }

  private static boolean isHotSpot(String name) {
    return name.contains("HotSpot") || name.startsWith("OpenJDK");
  }

  private static VarHandle findBusy() {
    try {
      return MethodHandles.lookup().findVarHandle(Bias.class, "busy", boolean.class);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("a bias has no busy flag", missing);
    }
  }
}

package dev.bloomery.base;

import dev.bloomery.FilterHeader;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.table.Locking;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Supplier;

/**
 * A filter whose writers move what is stored, so that it can be saved only while they wait.
 *
 * @param <K> the type of the keys
 * @hidden
 */
@SuppressWarnings({"serial", "exports", "InvalidBlockTag"})
public abstract class LockedFilter<K> extends AbstractFilter<K> {
  /** The lock to give to {@code Locking}. */
  protected final StampedLock lock = new StampedLock();

  /** Asks for the image only under the read lock. */
  protected LockedFilter(Spec<K> spec, Supplier<FileImage> image) {
    super(spec, image);
  }

  @Override
  public final FilterHeader header() {
    return Locking.read(lock, super::header);
  }

  @Override
  public void save(OutputStream out) throws IOException {
    long stamp = lock.readLock();
    try {
      super.save(out);
    } finally {
      lock.unlockRead(stamp);
    }
  }
}

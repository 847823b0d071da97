package dev.bloomery.spring;

import dev.bloomery.guard.LookupGuard;
import dev.bloomery.guard.WriteTicket;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A guard's ticket that ends with the current transaction. Spring sets a suspended transaction's
 * synchronizations aside, so one that REQUIRES_NEW gets a ticket of its own.
 */
final class TransactionTicket<K> implements TransactionSynchronization {
  /**
   * Checks every ticket again just before the commit. A listener in the BEFORE_COMMIT phase may
   * write after a ticket has had its {@link #beforeCommit}, or take one that never gets it.
   */
  static final class LastCheck implements TransactionExecutionListener {
    @Override
    public void beforeCommit(TransactionExecution transaction) {
      if (transaction.isNewTransaction()
          && TransactionSynchronizationManager.isSynchronizationActive()) {
        for (TransactionSynchronization present :
            TransactionSynchronizationManager.getSynchronizations()) {
          if (present instanceof TransactionTicket<?> open) {
            open.beforeCommit(transaction.isReadOnly());
          }
        }
      }
    }
  }

  private final LookupGuard<K> guard;
  private final WriteTicket<K> ticket;
  private final IdentityHashMap<Object, @Nullable RuntimeException> vetoAtSavepoint =
      new IdentityHashMap<>(2);
  private @Nullable RuntimeException veto;

  private TransactionTicket(LookupGuard<K> guard) {
    this.guard = guard;
    this.ticket = guard.ticket();
  }

  @SuppressWarnings("unchecked") // The same guard has the same keys.
  static <K> TransactionTicket<K> of(LookupGuard<K> guard) {
    for (TransactionSynchronization present :
        TransactionSynchronizationManager.getSynchronizations()) {
      if (present instanceof TransactionTicket<?> open && open.guard.equals(guard)) {
        return (TransactionTicket<K>) open;
      }
    }
    TransactionTicket<K> fresh = new TransactionTicket<>(guard);
    TransactionSynchronizationManager.registerSynchronization(fresh);
    return fresh;
  }

  /** Adds at once, so that the transaction finds its own rows. */
  void addAll(List<K> keys) {
    ticket.addAll(keys);
  }

  /** The veto is no TransactionException, after which Spring would not roll back. */
  void forbidCommit(String writer, Throwable cause) {
    veto =
        new IllegalStateException(
            writer + " failed, and may have written a row whose key the guard lacks", cause);
  }

  @Override
  public void savepoint(Object savepoint) {
    vetoAtSavepoint.put(savepoint, veto);
  }

  /** A savepoint that it has not seen is older than this ticket, and so than any veto. */
  @Override
  public void savepointRollback(Object savepoint) {
    veto = vetoAtSavepoint.get(savepoint);
  }

  @Override
  public void beforeCommit(boolean readOnly) {
    if (veto != null) {
      throw veto;
    }
    ticket.confirm();
  }

  @Override
  public void afterCompletion(int status) {
    ticket.close();
  }
}

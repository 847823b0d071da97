package dev.bloomery.spring;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import dev.bloomery.guard.WriteTicket;
import dev.bloomery.spring.internal.config.KeyConverter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.BaseStream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.util.ObjectUtils;

/** Carries out {@link WritesKeys} for one method. */
final class WriteAdvice implements MethodInterceptor {
  private final MarkedMethods.Use<WritesKeys> use;
  private final boolean generated;
  private final KeyExpression key;
  private final Supplier<ManagedGuard<?>> guard;
  private final ObjectProvider<PlatformTransactionManager> transactions;

  WriteAdvice(
      MarkedMethods.Use<WritesKeys> use,
      KeyConverter<?> type,
      Supplier<ManagedGuard<?>> guard,
      ObjectProvider<PlatformTransactionManager> transactions) {
    WritesKeys mark = use.annotation();
    this.use = use;
    this.generated = !mark.resultKey().isBlank();
    this.key = new KeyExpression(use, generated ? mark.resultKey() : mark.key());
    this.guard = guard;
    this.transactions = transactions;
    Class<?> result = use.method().getReturnType();
    Class<?> given = key.declaredType();
    if (generated && !mark.key().isBlank()) {
      throw use.wrong("it has both key and resultKey", "Remove one, or use two annotations.");
    } else if (generated && (result == void.class || BaseStream.class.isAssignableFrom(result))) {
      throw use.wrong(
          "resultKey cannot read a result of type " + result.getSimpleName(),
          "Return what was saved, or annotate this method with a key among its arguments.");
    } else if (!type.mayConvert(given) && !isGroup(given)) {
      throw use.wrong(
          "a " + given.getSimpleName() + " is not a key of this guard",
          "Correct the guard's keys, or say where the key is, as in key = \"#p0.email\" or"
              + " resultKey = \"id\".");
    }
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    if (!guard.get().reliesOnWrites()) {
      Object result = call.proceed();
      offer(guard.get(), call, generated ? result : null);
      return result;
    } else if (!generated) {
      return addThenWrite(guard.get(), call);
    }
    return isActualTransactionActive() && isSynchronizationActive()
        ? writeThenAdd(guard.get(), call)
        : inNewTransaction(call);
  }

  /** A guard that confirms its misses finds a key that this fails to give it. */
  private <K> void offer(ManagedGuard<K> managed, MethodInvocation call, @Nullable Object result) {
    try {
      managed.guard.writeAll(keysOf(managed.type, call, result), () -> {});
    } catch (RuntimeException unreadable) {
      LogFactory.getLog(WriteAdvice.class).debug(use + " found no keys", unreadable);
    }
  }

  private <K> List<K> keysOf(KeyConverter<K> type, MethodInvocation call, @Nullable Object result) {
    List<K> keys = new ArrayList<>();
    forEachIn(
        result,
        saved -> {
          if (saved != null || !generated) {
            gather(key.evaluate(saved, call.getArguments()), type, keys);
          }
        });
    return keys;
  }

  private <K> @Nullable Object addThenWrite(ManagedGuard<K> managed, MethodInvocation call)
      throws Throwable {
    List<K> keys = keysOf(managed.type, call, null);
    if (isSynchronizationActive()) {
      TransactionTicket.of(managed.guard).addAll(keys);
      return call.proceed();
    }
    try (WriteTicket<K> ticket = managed.guard.ticket()) {
      ticket.addAll(keys);
      return call.proceed();
    }
  }

  private <K> @Nullable Object writeThenAdd(ManagedGuard<K> managed, MethodInvocation call)
      throws Throwable {
    TransactionTicket<K> ticket = TransactionTicket.of(managed.guard);
    try {
      Object result = call.proceed();
      ticket.addAll(keysOf(managed.type, call, result));
      return result;
    } catch (Throwable failure) {
      // The caller may catch this and commit a row whose key nobody knows.
      ticket.forbidCommit(use.toString(), failure);
      throw failure;
    }
  }

  /** Without a transaction around it, the row would be committed before its key is known. */
  private @Nullable Object inNewTransaction(MethodInvocation call) throws Throwable {
    PlatformTransactionManager manager = transactions.getIfUnique();
    if (manager == null) {
      throw new IllegalStateException(
          use + ": resultKey needs a transaction; add @Transactional, or make the key beforehand");
    }
    TransactionStatus transaction = manager.getTransaction(TransactionDefinition.withDefaults());
    Object result;
    try {
      result = writeThenAdd(guard.get(), call);
    } catch (Throwable failure) {
      try {
        manager.rollback(transaction);
      } catch (RuntimeException second) {
        failure.addSuppressed(second);
      }
      throw failure;
    }
    manager.commit(transaction);
    return result;
  }

  private <K> void gather(@Nullable Object found, KeyConverter<K> type, List<K> keys) {
    forEachIn(
        found,
        value -> {
          if (value == null) {
            throw new IllegalArgumentException(
                use
                    + ": the key is null. Use resultKey for a generated one, and end the expression"
                    + " with ?: {} for a column that may be null");
          }
          keys.add(type.convert(value));
        });
  }

  private static boolean isGroup(Class<?> type) {
    return Iterable.class.isAssignableFrom(type) || type == Optional.class || type.isArray();
  }

  private static void forEachIn(@Nullable Object value, Consumer<@Nullable Object> action) {
    if (value instanceof Iterable<?> items) {
      items.forEach(item -> forEachIn(item, action));
    } else if (value instanceof Optional<?> item) {
      item.ifPresent(present -> forEachIn(present, action));
    } else if (ObjectUtils.isArray(value) && !(value instanceof byte[])) {
      forEachIn(Arrays.asList(ObjectUtils.toObjectArray(value)), action);
    } else {
      action.accept(value);
    }
  }
}

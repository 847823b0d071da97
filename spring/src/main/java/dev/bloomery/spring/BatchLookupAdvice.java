package dev.bloomery.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@link GuardedLookup} for a method such as {@code findAllById}. If any key may exist
 * the method gets them all, since it makes one query either way.
 */
final class BatchLookupAdvice implements MethodInterceptor {
  private static final Map<Class<?>, Supplier<?>> EMPTY_RESULTS =
      Map.of(
          Iterable.class, ArrayList::new,
          Collection.class, ArrayList::new,
          List.class, ArrayList::new,
          Set.class, HashSet::new,
          Map.class, HashMap::new);

  private final KeyExpression keys;
  private final Supplier<ManagedGuard<?>> guard;
  private final Supplier<?> empty;

  BatchLookupAdvice(Method method, KeyExpression keys, Supplier<ManagedGuard<?>> guard) {
    this.keys = keys;
    this.guard = guard;
    this.empty = Objects.requireNonNull(EMPTY_RESULTS.get(method.getReturnType()));
  }

  static boolean fits(Method method, KeyExpression keys) {
    Class<?> given = keys.declaredType();
    return EMPTY_RESULTS.containsKey(method.getReturnType())
        && (Iterable.class.isAssignableFrom(given) || given == Object.class);
  }

  /** An iterable that is no collection may not bear being read twice, so it passes. */
  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    return keys.evaluate(null, call.getArguments()) instanceof Collection<?> values
            && areAllAbsent(guard.get(), values)
        ? empty.get()
        : call.proceed();
  }

  private static <K> boolean areAllAbsent(ManagedGuard<K> managed, Collection<?> values) {
    List<K> asked = new ArrayList<>(values.size());
    for (Object value : values) {
      K key = managed.type.tryConvert(value);
      if (key == null) {
        return false;
      }
      asked.add(key);
    }
    return !asked.isEmpty() && !managed.guard.anyMayExist(asked);
  }
}

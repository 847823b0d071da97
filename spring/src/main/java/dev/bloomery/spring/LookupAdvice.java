package dev.bloomery.spring;

import dev.bloomery.spring.internal.config.Declaration;
import dev.bloomery.spring.internal.config.KeyConverter;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Carries out {@link GuardedLookup} for one method. */
final class LookupAdvice implements MethodInterceptor {
  /** Types whose callers do not expect null. */
  private static final List<Class<?>> NEVER_NULL =
      List.of(
          Iterable.class,
          Map.class,
          BaseStream.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class);

  /** Signs in a method's name or its query that the lookup ignores case. */
  private static final Pattern IGNORES_CASE =
      Pattern.compile("Ignor(e|ing)Case|(?i:\\b(lower|upper)\\s*\\(|\\bilike\\b)");

  private final KeyExpression key;
  private final Supplier<ManagedGuard<?>> guard;
  private final @Nullable Object absent;

  private LookupAdvice(
      MarkedMethods.Use<GuardedLookup> use,
      KeyExpression key,
      KeyConverter<?> type,
      Supplier<ManagedGuard<?>> guard) {
    this.key = key;
    this.guard = guard;
    this.absent = absenceFor(use);
    if (!type.mayConvert(key.declaredType())) {
      throw use.wrong(
          "a " + key.declaredType().getSimpleName() + " is not one key of this guard",
          "Correct the guard's keys, or say where the key is, as in key = \"#request.id\".");
    }
  }

  /** Returns the advice for a lookup of one key, or of several. */
  static MethodInterceptor of(
      MarkedMethods.Use<GuardedLookup> use, Declaration declared, Supplier<ManagedGuard<?>> guard) {
    String spelling = use.method().getName() + Arrays.toString(use.method().getAnnotations());
    if (declared.keys.isExactText() && IGNORES_CASE.matcher(spelling).find()) {
      throw use.wrong(
          "the lookup ignores case, and the guard '" + declared.name + "' does not",
          "Set its equality to folded.");
    }
    KeyExpression key = new KeyExpression(use, use.annotation().key());
    return BatchLookupAdvice.fits(use.method(), key)
        ? new BatchLookupAdvice(use.method(), key, guard)
        : new LookupAdvice(use, key, declared.keys, guard);
  }

  private static @Nullable Object absenceFor(MarkedMethods.Use<GuardedLookup> use) {
    Class<?> result = use.method().getReturnType();
    if (result == Optional.class) {
      return Optional.empty();
    } else if (ClassUtils.resolvePrimitiveIfNecessary(result) == Boolean.class) {
      return false;
    } else if (result.isPrimitive()
        || NEVER_NULL.stream().anyMatch(type -> type.isAssignableFrom(result))) {
      throw use.wrong(
          "a result of type " + result.getSimpleName() + " cannot say that the key is absent",
          "Return an Optional, a boolean, or one object that may be null.");
    }
    return null;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    return lookUp(guard.get(), call);
  }

  private <K> @Nullable Object lookUp(ManagedGuard<K> managed, MethodInvocation call)
      throws Throwable {
    K asked = managed.type.tryConvert(key.evaluate(null, call.getArguments()));
    if (asked == null) {
      return call.proceed();
    }
    Object found = managed.guard.lookup(asked, unused -> load(call));
    return found == null ? absent : found;
  }

  private @Nullable Object load(MethodInvocation call) throws Exception {
    try {
      Object result = call.proceed();
      return absent != null && absent.equals(result) ? null : result;
    } catch (Exception | Error failure) {
      throw failure;
    } catch (Throwable exotic) {
      throw new UndeclaredThrowableException(exotic);
    }
  }
}

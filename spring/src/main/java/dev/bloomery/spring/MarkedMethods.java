package dev.bloomery.spring;

import dev.bloomery.spring.internal.config.SetupException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ReflectionUtils;

/** The annotated methods of one bean, wherever in its classes and interfaces they are declared. */
final class MarkedMethods {
  /** One annotation on one method. It prints as both. */
  record Use<A extends Annotation>(A annotation, Method method) {
    SetupException wrong(String problem, String wayOut) {
      return new SetupException(toString(), problem, wayOut);
    }

    @Override
    public String toString() {
      return "@%s on %s.%s"
          .formatted(
              annotation.annotationType().getSimpleName(),
              method.getDeclaringClass().getSimpleName(),
              method.getName());
    }
  }

  final List<Use<GuardedLookup>> lookups = new ArrayList<>();
  final List<Use<WritesKeys>> writes = new ArrayList<>();

  private final Class<?> beanClass;
  private final Class<?> targetClass;

  MarkedMethods(Object bean) {
    beanClass = bean.getClass();
    targetClass = AopProxyUtils.ultimateTargetClass(bean);
    Set<Class<?>> types = new LinkedHashSet<>();
    collect(targetClass, types);
    collect(beanClass, types);
    for (Class<?> type : types) {
      for (Method method : ReflectionUtils.getDeclaredMethods(type)) {
        if (!method.isBridge() && method.getDeclaredAnnotations().length > 0) {
          MergedAnnotations found = MergedAnnotations.from(method);
          on(found, GuardedLookup.class).forEach(mark -> add(lookups, new Use<>(mark, method)));
          on(found, WritesKeys.class).forEach(mark -> add(writes, new Use<>(mark, method)));
        }
      }
    }
    for (Class<?> type : types) {
      on(MergedAnnotations.from(type), WritesKeys.class).forEach(mark -> addSavers(type, mark));
    }
  }

  private static void collect(Class<?> type, Set<Class<?>> types) {
    String name = type.getName();
    if (!name.startsWith("java.") && !name.startsWith("org.springframework.") && types.add(type)) {
      Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
          .forEach(parent -> collect(parent, types));
    }
  }

  private static <A extends Annotation> Stream<A> on(MergedAnnotations found, Class<A> type) {
    return found.stream(type).map(MergedAnnotation::synthesize);
  }

  /** A method's own annotation for a guard takes the place of its type's. */
  private void addSavers(Class<?> type, WritesKeys mark) {
    // An annotated base interface stands for the methods of those that extend it, too.
    Class<?> whole = type.isAssignableFrom(targetClass) ? targetClass : beanClass;
    List<Method> savers =
        Stream.concat(Stream.of(whole.getInterfaces()), Stream.of(whole))
            .filter(owner -> !Proxy.isProxyClass(owner))
            .flatMap(owner -> Stream.of(owner.getMethods()))
            .filter(method -> method.getName().matches("(save|insert).*") && !method.isBridge())
            .toList();
    if (savers.isEmpty()) {
      throw new SetupException(
          "@WritesKeys on " + type.getSimpleName(),
          "no method's name starts with save or insert",
          "Put the annotation on the methods that write.");
    }
    for (Method method : savers) {
      if (writes.stream()
          .noneMatch(
              use -> use.annotation.value().equals(mark.value()) && isSame(use.method, method))) {
        add(writes, new Use<>(mark, method));
      }
    }
  }

  private <A extends Annotation> void add(List<Use<A>> uses, Use<A> use) {
    Method method = use.method;
    if ((method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL)) != 0
        || (Proxy.isProxyClass(beanClass)
            && Arrays.stream(beanClass.getInterfaces())
                .flatMap(type -> Stream.of(type.getMethods()))
                .noneMatch(exposed -> isSame(exposed, method)))) {
      throw use.wrong(
          "the bean's proxy cannot intercept this method", "Make it public and not final.");
    }
    if (isAsynchronous(method)) {
      throw use.wrong(
          "this method's work may go on after it returns",
          "Put the annotation on the blocking method that it calls.");
    }
    if (uses.stream()
        .noneMatch(old -> old.annotation.equals(use.annotation) && isSame(old.method, method))) {
      uses.add(use);
    }
  }

  private static boolean isAsynchronous(Method method) {
    Class<?> result = method.getReturnType();
    return Future.class.isAssignableFrom(result)
        || CompletionStage.class.isAssignableFrom(result)
        || KotlinDetector.isSuspendingFunction(method)
        || ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null;
  }

  /** Matches a method under any of its declarations, such as a generic one that it overrides. */
  Pointcut callsOf(Method marked) {
    return new StaticMethodMatcherPointcut() {
      @Override
      public boolean matches(Method called, Class<?> unused) {
        return isSame(BridgeMethodResolver.findBridgedMethod(called), marked);
      }
    };
  }

  private boolean isSame(Method one, Method other) {
    return one.getName().equals(other.getName())
        && (parametersOf(one, beanClass).equals(parametersOf(other, beanClass))
            || parametersOf(one, targetClass).equals(parametersOf(other, targetClass)));
  }

  private static List<Class<?>> parametersOf(Method method, Class<?> owner) {
    return IntStream.range(0, method.getParameterCount())
        .<Class<?>>mapToObj(i -> ResolvableType.forMethodParameter(method, i, owner).toClass())
        .toList();
  }
}

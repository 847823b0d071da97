package dev.bloomery.spring;

import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.util.ClassUtils;

/**
 * A health indicator that is always up, since a guard in trouble passes its lookups. Boot 3 and 4
 * have the same interface in different packages, so it is implemented by reflection.
 */
record GuardHealth(Class<?> indicatorType, Class<?> healthType) {
  private static final ClassLoader LOADER = GuardHealth.class.getClassLoader();

  static Optional<GuardHealth> find() {
    return Stream.of(
            "org.springframework.boot.health.contributor.Health",
            "org.springframework.boot.actuate.health.Health")
        .filter(health -> ClassUtils.isPresent(health, LOADER))
        .findFirst()
        .map(
            health ->
                new GuardHealth(
                    ClassUtils.resolveClassName(health + "Indicator", LOADER),
                    ClassUtils.resolveClassName(health, LOADER)));
  }

  Object indicatorOf(Guards guards) {
    MethodInterceptor answer =
        call -> {
          Method method = call.getMethod();
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, call.getArguments());
          }
          // The interface's other method says whether details are wanted.
          boolean detailed = method.getParameterCount() == 0 || (Boolean) call.getArguments()[0];
          return up(detailed ? detailsOf(guards) : Map.of());
        };
    return new ProxyFactory(indicatorType, answer).getProxy(LOADER);
  }

  private static Map<String, Object> detailsOf(Guards guards) {
    Map<String, Object> details = new LinkedHashMap<>();
    guards.all().forEach(managed -> details.put(managed.declared.name, GuardReport.of(managed)));
    return details;
  }

  private Object up(Map<String, Object> details) throws ReflectiveOperationException {
    Object builder = healthType.getMethod("up").invoke(null);
    builder.getClass().getMethod("withDetails", Map.class).invoke(builder, details);
    return builder.getClass().getMethod("build").invoke(builder);
  }
}

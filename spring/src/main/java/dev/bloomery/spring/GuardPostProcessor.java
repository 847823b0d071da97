package dev.bloomery.spring;

import dev.bloomery.spring.internal.config.Declaration;
import dev.bloomery.spring.internal.config.Declarations;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.aopalliance.aop.Advice;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.core.Ordered;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.function.SingletonSupplier;

/**
 * Puts the annotations' advice into a bean's proxies. A lookup goes just outside caching and
 * transactions, and a write just inside its transaction. An order number could not say that, since
 * both have the lowest, and a Spring Data repository has its transactions in a proxy of its own.
 */
record GuardPostProcessor(Declarations declarations, BeanFactory beans)
    implements BeanPostProcessor, Ordered {
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    MarkedMethods marked = new MarkedMethods(bean);
    if (marked.lookups.isEmpty() && marked.writes.isEmpty()) {
      return bean;
    }
    Object proxy = bean instanceof Advised advised && !advised.isFrozen() ? bean : wrap(bean);
    for (MarkedMethods.Use<GuardedLookup> use : marked.lookups) {
      Declaration guard = declarations.guard(use.annotation().value(), use.toString());
      Advice advice = LookupAdvice.of(use, guard, managed(guard));
      addOutside(proxy, advisor(marked, use.method(), advice));
    }
    for (MarkedMethods.Use<WritesKeys> use : marked.writes) {
      Declaration guard = declarations.guard(use.annotation().value(), use.toString());
      Advice advice =
          new WriteAdvice(
              use,
              guard.keys,
              managed(guard),
              beans.getBeanProvider(PlatformTransactionManager.class));
      addInsideTransaction(proxy, advisor(marked, use.method(), advice));
    }
    return proxy;
  }

  private Supplier<ManagedGuard<?>> managed(Declaration guard) {
    return SingletonSupplier.of(() -> beans.getBean(Guards.class).named(guard.name));
  }

  private static Advisor advisor(MarkedMethods marked, Method method, Advice advice) {
    return new DefaultPointcutAdvisor(marked.callsOf(method), advice);
  }

  private static Object wrap(Object bean) {
    ProxyFactory factory = new ProxyFactory(bean);
    factory.setProxyTargetClass(true);
    return factory.getProxy(bean.getClass().getClassLoader());
  }

  private static void addOutside(Object proxy, Advisor advisor) {
    for (Advised layer : layersOf(proxy)) {
      Advisor[] present = layer.getAdvisors();
      for (int i = 0; i < present.length; i++) {
        if (reachesData(present[i].getAdvice())) {
          layer.addAdvisor(i, advisor);
          return;
        }
      }
    }
    ((Advised) proxy).addAdvisor(advisor);
  }

  /** A repository's advice runs the method itself, so nothing that comes after it would be run. */
  private static boolean reachesData(Advice advice) {
    return advice instanceof CacheInterceptor
        || advice instanceof TransactionInterceptor
        || advice.getClass().getName().startsWith("org.springframework.data.");
  }

  private static void addInsideTransaction(Object proxy, Advisor advisor) {
    List<Advised> layers = layersOf(proxy);
    for (int layer = layers.size() - 1; layer >= 0; layer--) {
      Advisor[] present = layers.get(layer).getAdvisors();
      for (int i = present.length - 1; i >= 0; i--) {
        if (present[i].getAdvice() instanceof TransactionInterceptor) {
          layers.get(layer).addAdvisor(i + 1, advisor);
          return;
        }
      }
    }
    addOutside(proxy, advisor);
  }

  /** Returns a proxy and those within it, outermost first. */
  private static List<Advised> layersOf(Object proxy) {
    List<Advised> layers = new ArrayList<>();
    for (Object layer = proxy;
        layer instanceof Advised advised && !advised.isFrozen();
        layer = AopProxyUtils.getSingletonTarget(layer)) {
      layers.add(advised);
    }
    return layers;
  }
}

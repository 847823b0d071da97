package dev.bloomery.spring;

import dev.bloomery.guard.LookupGuard;
import dev.bloomery.spring.internal.config.Declaration;
import dev.bloomery.spring.internal.config.Declarations;
import dev.bloomery.spring.internal.config.SetupException;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Defines the beans whose names or types are known only from the properties and the class path. */
record FilterRegistrar(Environment environment, BeanFactory beans)
    implements ImportBeanDefinitionRegistrar {
  @Override
  public void registerBeanDefinitions(AnnotationMetadata unused, BeanDefinitionRegistry registry) {
    for (Declaration declared : new Declarations(environment).all()) {
      if (registry.isBeanNameInUse(declared.name)) {
        throw new SetupException(
            "bloomery.filters." + declared.name,
            "each filter is a bean of its name, and there is a bean '"
                + declared.name
                + "' already",
            "Rename the filter.");
      }
      registry.registerBeanDefinition(declared.name, definitionOf(declared));
    }
    if (environment.getProperty("management.health.bloomery.enabled", Boolean.class, true)) {
      GuardHealth.find()
          .ifPresent(
              health ->
                  registry.registerBeanDefinition(
                      "bloomeryHealthIndicator",
                      define(
                          ResolvableType.forClass(health.indicatorType()),
                          () -> health.indicatorOf(beans.getBean(Guards.class)))));
    }
  }

  private RootBeanDefinition definitionOf(Declaration declared) {
    Class<?> key = declared.keys.type();
    if (declared.guard != null) {
      return define(
          ResolvableType.forClassWithGenerics(LookupGuard.class, key),
          () -> beans.getBean(Guards.class).named(declared.name).guard);
    }
    Class<?> type = PlainFilters.classOf(declared);
    return define(
        type.getTypeParameters().length == 1
            ? ResolvableType.forClassWithGenerics(type, key)
            : ResolvableType.forClass(type),
        () -> beans.getBean(PlainFilters.class).open(declared));
  }

  private static RootBeanDefinition define(ResolvableType type, Supplier<?> instance) {
    RootBeanDefinition definition = new RootBeanDefinition(type.toClass());
    definition.setTargetType(type);
    definition.setInstanceSupplier(instance);
    definition.setResourceDescription("the bloomery.filters properties");
    // PlainFilters closes its own, after the beans that use them.
    definition.setDestroyMethodName("");
    definition.setDependsOn("bloomeryPlainFilters");
    return definition;
  }
}

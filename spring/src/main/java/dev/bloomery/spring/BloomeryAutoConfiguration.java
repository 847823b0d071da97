package dev.bloomery.spring;

import dev.bloomery.spring.internal.config.Declarations;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Makes a bean of each declared filter, keeps the guards filled, and applies the annotations. */
@AutoConfiguration
@Import(FilterRegistrar.class)
public final class BloomeryAutoConfiguration {
  BloomeryAutoConfiguration() {}

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static GuardPostProcessor bloomeryPostProcessor(Environment environment, BeanFactory beans) {
    return new GuardPostProcessor(new Declarations(environment), beans);
  }

  @Bean
  RedisAccess bloomeryRedis(BeanFactory beans) {
    return new RedisAccess(beans);
  }

  @Bean
  PlainFilters bloomeryPlainFilters(RedisAccess redis) {
    return new PlainFilters(redis);
  }

  @Bean
  @Lazy(false)
  Guards bloomeryGuards(Environment environment, RedisAccess redis, BeanFactory beans) {
    return new Guards(new Declarations(environment), redis, beans);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static class Metrics {
    @Bean
    GuardMetrics bloomeryMetrics(ObjectProvider<Guards> guards) {
      return new GuardMetrics(guards);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
  static class Endpoints {
    @Bean
    @ConditionalOnAvailableEndpoint
    BloomeryEndpoint bloomeryEndpoint(Environment environment, Guards guards) {
      return new BloomeryEndpoint(new Declarations(environment), guards);
    }
  }
}

package dev.bloomery.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Skips a bean's method when its key is absent, and returns an empty {@code Optional}, false or
 * null. A method that takes a collection of keys, such as {@code findAllById}, is skipped when all
 * are absent, and returns an empty collection or map. A skipped call opens no transaction and
 * touches no cache.
 *
 * <pre>
 * &#64;GuardedLookup("customers")
 * Optional&lt;Customer&gt; findById(Long id);
 * </pre>
 *
 * <p>Only a guard with {@code confirm: false} needs {@link WritesKeys} on its writers.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface GuardedLookup {
  /** The guard's name under {@code bloomery.filters}. */
  String value();

  /**
   * An expression on the arguments, such as {@code #request.id}. A method with one parameter needs
   * none.
   */
  String key() default "";
}

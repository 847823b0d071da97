package dev.bloomery.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tells a guard of the keys that a bean's method writes, before its transaction commits. On a type,
 * it stands for every method whose name starts with {@code save} or {@code insert}.
 *
 * <p>A guard with {@code confirm: false} needs it on every write. For any other it only spares a
 * new key's first lookup the confirming query, and never fails the write.
 *
 * <pre>
 * &#64;WritesKeys(value = "customers", resultKey = "id")
 * interface Customers extends JpaRepository&lt;Customer, Long&gt; {}
 * </pre>
 *
 * <p>An expression may give one key, or an {@code Iterable}, array or {@code Optional} of them. A
 * null key is an error, since it may be an id that has not been generated yet.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@Repeatable(WritesKeys.List.class)
public @interface WritesKeys {
  /** The guard's name under {@code bloomery.filters}. */
  String value();

  /**
   * An expression on the arguments, such as {@code #customer.email} or {@code #customers.![email]}.
   * A method whose one parameter is the key needs none.
   */
  String key() default "";

  /**
   * For generated keys: an expression on what the method returns, or on each element of that, such
   * as {@code id} or {@code #this}. The method runs in a transaction, which is started if there is
   * none. If the method throws, its keys are unknown, so that transaction cannot commit.
   */
  String resultKey() default "";

  /** Holds the annotations of a method that writes to several guards. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.METHOD, ElementType.TYPE})
  @interface List {
    /** One for each guard. */
    WritesKeys[] value();
  }
}

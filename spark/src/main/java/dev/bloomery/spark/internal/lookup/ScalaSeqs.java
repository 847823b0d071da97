package dev.bloomery.spark.internal.lookup;

import scala.collection.immutable.$colon$colon;
import scala.collection.immutable.List;
import scala.collection.immutable.Nil$;

/**
 * Scala's {@code Seq} is one class in Spark 3.5 and a subclass of it in Spark 4, so no compiled
 * call of a method that names it links on both. An override that returns the subclass serves both,
 * since the compiler adds the other method.
 */
@SuppressWarnings("unchecked") // Scala's erased methods.
final class ScalaSeqs {
  private ScalaSeqs() {}

  static <T> List<T> only(T element) {
    return new $colon$colon<>(element, (List<T>) (Object) Nil$.MODULE$);
  }

  /** Calls a method that takes nothing and returns a {@code Seq}. */
  static <T> List<T> from(Object owner, String method) {
    try {
      return ((scala.collection.Seq<T>) owner.getClass().getMethod(method).invoke(owner)).toList();
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("cannot call " + method + " in this version of Spark", failure);
    }
  }
}

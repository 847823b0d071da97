package dev.bloomery.spark.internal.lookup;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;

import dev.bloomery.FilterKind;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.FilterFile;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Function1;
import scala.Tuple3;
import scala.collection.Seq;

/**
 * Makes each {@link LookupFunction} a function of a path and a key's columns. A {@link Column}
 * calls it by name, which is the one way from an expression to a column that Spark 3.5 and 4 share.
 */
public final class SqlFunctions {
  private static final String USAGE =
      "_FUNC_(path, key[, key...]) - Returns false if the filter in the file certainly lacks the"
          + " key, true if it probably holds it, and null for a null key.";

  private SqlFunctions() {}

  /** Gives sessions the function that is for users, and lookups in batches. */
  public static void inject(SparkSessionExtensions extensions) {
    String name = LookupFunction.CONTAINS.function;
    ExpressionInfo info =
        new ExpressionInfo(
            LookupExpression.class.getName(),
            null,
            name,
            USAGE,
            "",
            "",
            "",
            "",
            "",
            "",
            "java_udf");
    extensions.injectFunction(
        new Tuple3<>(new FunctionIdentifier(name), info, builder(LookupFunction.CONTAINS)));
    extensions.injectColumnar(session -> BatchingRule.asExtension());
  }

  /** Returns a call, and gives the session the function if it lacks it. */
  public static Column call(
      SparkSession session, LookupFunction question, String path, Column... key) {
    FilterFile.checkName(path);
    if (!session.catalog().functionExists(question.function)) {
      session
          .sessionState()
          .functionRegistry()
          .createOrReplaceTempFunction(question.function, builder(question), "java_udf");
    }
    Column[] arguments = Stream.concat(Stream.of(lit(path)), Stream.of(key)).toArray(Column[]::new);
    return call_function(question.function, arguments);
  }

  private static Function1<Seq<Expression>, Expression> builder(LookupFunction question) {
    return arguments -> resolve(question, arguments);
  }

  private static Expression resolve(LookupFunction question, Seq<Expression> arguments) {
    if (arguments.length() < 2
        || !arguments.apply(0).foldable()
        || !(arguments.apply(0).eval(null) instanceof UTF8String path)) {
      throw new IllegalArgumentException(
          question.function + " takes a filter's path, as a constant string, and then the key");
    }
    FilterFile file = FilterFile.inspect(path.toString(), SparkSession.active());
    for (int i = 1; i < arguments.length(); i++) {
      if (arguments.apply(i).dataType() instanceof NullType) {
        return Literal.create(null, question.type());
      }
    }
    LookupExpression call = new LookupExpression(question, file, keyOf(arguments));
    check(question, file, call.rowKeys());
    return call;
  }

  @SuppressWarnings("unchecked") // Scala's erased methods.
  private static Expression keyOf(Seq<Expression> arguments) {
    return arguments.length() == 2
        ? arguments.apply(1)
        : FunctionRegistry$.MODULE$
            .expressions()
            .apply("struct")
            ._2()
            .apply((Seq<Expression>) arguments.tail());
  }

  private static void check(LookupFunction question, FilterFile file, RowKeys keys) {
    if (question != LookupFunction.CONTAINS && keys.blocklist().isPresent()) {
      throw new IllegalArgumentException(
          file + " is a blocklist, in which a value has many keys; use SparkFilters.contains");
    } else if (question == LookupFunction.SEGMENT && file.kind() != FilterKind.BLOOM) {
      throw new IllegalArgumentException(
          "%s is a %s filter, which has no segments; use SparkFilters.contains"
              .formatted(file, file.kind()));
    }
  }
}

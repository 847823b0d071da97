package dev.bloomery.spark.internal.lookup;

import static org.apache.spark.sql.functions.call_function;

import dev.bloomery.FilterKind;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.FilterSet;
import dev.bloomery.spark.internal.store.Storage;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.Tuple3;
import scala.collection.Seq;

/**
 * Puts lookups into queries. A {@link Column} calls a function by name, which is the one way from
 * an expression to a column that Spark 3.5 and 4 share.
 */
public final class SqlFunctions {
  private static final Logger LOG = LoggerFactory.getLogger(SqlFunctions.class);
  private static final String USAGE =
      "_FUNC_(path, key[, key...]) - Returns false if the filter certainly lacks the key, true if"
          + " it probably holds it, and null for a null key. The path can be a file, a folder, a"
          + " glob or an array of those.";

  private static final Function1<Seq<Expression>, Expression> CONTAINS = SqlFunctions::contains;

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
    extensions.injectFunction(new Tuple3<>(new FunctionIdentifier(name), info, CONTAINS));
    extensions.injectColumnar(session -> BatchingRule.asExtension());
  }

  /** Returns a call of {@code bloomery_contains}, and gives the session that if it lacks it. */
  public static Column contains(SparkSession session, List<String> paths, Column... key) {
    paths.forEach(Storage::checkName);
    String name = LookupFunction.CONTAINS.function;
    if (!session.catalog().functionExists(name)) {
      registry(session).createOrReplaceTempFunction(name, CONTAINS, "java_udf");
    }
    Column[] names = paths.stream().map(functions::lit).toArray(Column[]::new);
    Column first = names.length == 1 ? names[0] : functions.array(names);
    return call_function(
        name, Stream.concat(Stream.of(first), Stream.of(key)).toArray(Column[]::new));
  }

  /** Adds a column of answers, through a function that exists only until Spark has resolved it. */
  static Dataset<Row> withAnswer(
      Dataset<?> frame, String answer, LookupFunction question, FilterSet filters, Column... key) {
    String name = "bloomery_" + UUID.randomUUID().toString().replace("-", "");
    SparkSession session = frame.sparkSession();
    Function1<Seq<Expression>, Expression> builder =
        columns -> resolve(question, FilterSource.fixed(filters), columns);
    registry(session).createOrReplaceTempFunction(name, builder, "java_udf");
    try {
      return frame.withColumn(answer, call_function(name, key));
    } finally {
      session.sessionState().catalog().dropTempFunction(name, false);
    }
  }

  private static FunctionRegistry registry(SparkSession session) {
    return session.sessionState().functionRegistry();
  }

  @SuppressWarnings("unchecked") // Scala's erased methods.
  private static Expression contains(Seq<Expression> arguments) {
    if (arguments.length() < 2 || !arguments.apply(0).foldable()) {
      throw misused();
    }
    SparkSession session = SparkSession.active();
    FilterSet filters = FilterSet.find(pathsIn(arguments.apply(0)), session);
    if (filters.files().size() > 1) {
      LOG.info("looking keys up in {}", filters.describe());
    }
    return resolve(
        LookupFunction.CONTAINS,
        FilterSource.following(filters, session),
        (Seq<Expression>) arguments.tail());
  }

  private static List<String> pathsIn(Expression constant) {
    Object value = constant.eval(null);
    Object[] paths =
        value instanceof ArrayData array && constant.dataType() instanceof ArrayType type
            ? array.toObjectArray(type.elementType())
            : new Object[] {value};
    if (!Stream.of(paths).allMatch(UTF8String.class::isInstance)) {
      throw misused();
    }
    return Stream.of(paths).map(Object::toString).toList();
  }

  private static IllegalArgumentException misused() {
    return new IllegalArgumentException(
        "bloomery_contains takes a filter's path, as a constant string or an array of those, and"
            + " then the key");
  }

  private static Expression resolve(
      LookupFunction question, FilterSource source, Seq<Expression> columns) {
    for (int i = 0; i < columns.length(); i++) {
      if (columns.apply(i).dataType() instanceof NullType) {
        return Literal.create(null, question.type());
      }
    }
    Expression struct = FunctionRegistry$.MODULE$.expressions().apply("struct")._2().apply(columns);
    LookupExpression call = new LookupExpression(question, source, struct);
    if (columns.length() == 1) {
      LookupExpression bare = new LookupExpression(question, source, columns.apply(0));
      // A struct's fields can stand for the columns of a composite key.
      boolean readable =
          bare.key.dataType() instanceof StructType
              ? RowKeys.isComposite(source.planned.first().keysId())
              : !bare.rowKeys().needsRow();
      call = readable ? bare : call;
    }
    check(question, source.planned, call.rowKeys());
    return call;
  }

  private static void check(LookupFunction question, FilterSet filters, RowKeys keys) {
    FilterKind kind = filters.first().header().kind();
    if (question != LookupFunction.CONTAINS && keys.blocklist().isPresent()) {
      throw new IllegalArgumentException(
          filters + " is a blocklist, in which a value has many keys; use SparkFilters.contains");
    } else if (question == LookupFunction.SEGMENT && kind != FilterKind.BLOOM) {
      throw new IllegalArgumentException(
          "%s is a %s filter, which has no segments; use SparkFilters.contains"
              .formatted(filters, kind));
    }
  }
}

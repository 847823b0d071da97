package dev.bloomery.spark.internal.lookup;

import dev.bloomery.Keys;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.FilterFile;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock$;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.collection.IndexedSeq;
import scala.collection.immutable.Nil$;
import scala.collection.immutable.Seq;

/**
 * A {@link LookupFunction} as an expression in a query plan.
 *
 * <p>Its one child is the key: a struct of its columns, unless it is one plain value. The methods
 * that name a {@code Seq} exist for both versions of Spark: see {@link ScalaSeqs}.
 */
@SuppressWarnings("unchecked") // Scala's erased methods.
public final class LookupExpression extends Expression implements Serializable {
  final LookupFunction question;
  final FilterSource source;
  final Expression key;
  private transient @Nullable TaskLookup interpreter;

  /** Spark copies an expression by passing its {@link #productElement}s to this. */
  public LookupExpression(LookupFunction question, FilterSource source, Expression key) {
    this.question = question;
    this.source = source;
    this.key = key;
  }

  /** Matches the key's columns to the filter, or names the one that does not fit. */
  RowKeys rowKeys() {
    String name = key instanceof NamedExpression named ? named.name() : key.sql();
    StructType columns =
        key.dataType() instanceof StructType struct
            ? struct
            : new StructType().add(name, key.dataType());
    FilterFile file = source.planned.first();
    return RowKeys.of(columns, file.keysId(), file.seed());
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String type = TaskLookup.class.getName();
    String made =
        "new %s(%s, %s)"
            .formatted(
                type,
                context.addReferenceObj("source", source, FilterSource.class.getName()),
                context.addReferenceObj("keys", rowKeys(), RowKeys.class.getName()));
    String lookup =
        context.addMutableState(type, "lookup", name -> name + " = " + made + ";", false, true);
    ExprCode input = key.genCode(context);
    String code =
        "boolean %s = %s; %s %s = %s; if (!%1$s) { %s }"
            .formatted(
                result.isNull(),
                input.isNull(),
                CodeGenerator.javaType(dataType()),
                result.value(),
                CodeGenerator.defaultValue(dataType(), false),
                answer(lookup, input.value().code(), result));
    Function2<Object, Object, Block> block =
        (Function2<Object, Object, Block>) (Object) CodeBlock$.MODULE$;
    return new ExprCode(
        input.code().$plus(block.apply(ScalaSeqs.only(code), Nil$.MODULE$)),
        result.isNull(),
        result.value());
  }

  private String answer(String lookup, String value, ExprCode result) {
    boolean oneLong =
        source.planned.first().keysId().equals(Keys.LONG.id())
            && !(key.dataType() instanceof StructType);
    String template =
        question == LookupFunction.CONTAINS && oneLong
            ? "%3$s = %1$s.containsLong(%2$s);"
            : question == LookupFunction.KEY
                ? "%4$s = !%1$s.take(%2$s) || (%3$s = %1$s.%5$s()) == null;"
                : "if (%1$s.take(%2$s)) { %3$s = %1$s.%5$s(); } else { %4$s = true; }";
    return template.formatted(lookup, value, result.value(), result.isNull(), question.method);
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    Object value = key.eval(row);
    if (interpreter == null) {
      interpreter = new TaskLookup(source, rowKeys());
    }
    return value == null || !take(interpreter, value)
        ? null
        : switch (question) {
          case CONTAINS -> interpreter.contains();
          case SEGMENT_CONTAINS -> interpreter.segmentContains();
          case SEGMENT -> interpreter.segment();
          case KEY -> interpreter.key();
        };
  }

  private static boolean take(TaskLookup lookup, Object value) {
    if (value instanceof Number number) {
      return lookup.take(number.longValue());
    } else if (value instanceof UTF8String text) {
      return lookup.take(text);
    }
    return value instanceof byte[] bytes ? lookup.take(bytes) : lookup.take((InternalRow) value);
  }

  /** Denying this stops the optimizer from moving the call ahead of its sort, or dropping that. */
  @Override
  public boolean deterministic() {
    return question != LookupFunction.SEGMENT_CONTAINS && key.deterministic();
  }

  /** The driver is not to open the filter for the sake of a constant. */
  @Override
  public boolean foldable() {
    return false;
  }

  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public DataType dataType() {
    return question.type();
  }

  @Override
  public Seq<Expression> children() {
    return ScalaSeqs.only(key);
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new LookupExpression(question, source, children.apply(0));
  }

  /** Spark 4 calls this one. */
  public TreeNode<Expression> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return withNewChildrenInternal((IndexedSeq<Expression>) children);
  }

  @Override
  public String prettyName() {
    return question.function;
  }

  @Override
  public String sql() {
    return prettyName()
        + "("
        + Literal$.MODULE$.apply(source.planned.toString()).sql()
        + ", "
        + key.sql()
        + ")";
  }

  @Override
  public String toString() {
    return prettyName() + "(" + source + ", " + key + ")";
  }

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return List.of(question, source, key).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof LookupExpression;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LookupExpression call
        && question == call.question
        && source.equals(call.source)
        && key.equals(call.key);
  }

  @Override
  public int hashCode() {
    return Objects.hash(question.function, source, key);
  }
}

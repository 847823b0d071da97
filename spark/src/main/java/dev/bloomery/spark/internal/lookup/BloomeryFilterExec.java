package dev.bloomery.spark.internal.lookup;

import dev.bloomery.spark.internal.keys.RowKeys;
import java.util.List;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Keeps the rows that pass one lookup of one column, or its negation, and asks in {@link
 * BatchedLookup}. The methods that name a {@code Seq} exist for both versions of Spark: see {@link
 * ScalaSeqs}.
 */
@SuppressWarnings("unchecked") // Scala's erased methods.
public final class BloomeryFilterExec extends SparkPlan {
  private final Expression condition;
  private final SparkPlan child;

  /** Spark copies a plan by passing its {@link #productElement}s to this. */
  public BloomeryFilterExec(Expression condition, SparkPlan child) {
    this.condition = condition;
    this.child = child;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    LookupExpression call =
        (LookupExpression) (condition instanceof Not not ? not.child() : condition);
    boolean wanted = !(condition instanceof Not);
    FilterSource source = call.source;
    RowKeys keys = call.rowKeys();
    StructType schema = child.schema();
    int column = output().indexWhere(call.key::semanticEquals);
    return child
        .execute()
        .toJavaRDD()
        .<InternalRow>mapPartitions(
            rows -> new BatchedLookup(rows, schema, column, new TaskLookup(source, keys), wanted),
            true)
        .rdd();
  }

  @Override
  public Seq<Attribute> output() {
    return ScalaSeqs.from(child, "output");
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return ScalaSeqs.from(child, "outputOrdering");
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SparkPlan> children() {
    return ScalaSeqs.only(child);
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new BloomeryFilterExec(condition, children.apply(0));
  }

  /** Spark 4 calls this one. */
  public TreeNode<SparkPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildrenInternal((IndexedSeq<SparkPlan>) children);
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return List.of(condition, child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof BloomeryFilterExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BloomeryFilterExec plan
        && condition.equals(plan.condition)
        && child.equals(plan.child);
  }

  @Override
  public int hashCode() {
    return Objects.hash(condition, child);
  }
}

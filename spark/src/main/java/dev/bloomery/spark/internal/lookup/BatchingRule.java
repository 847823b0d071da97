package dev.bloomery.spark.internal.lookup;

import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Moves a lookup out of a {@code WHERE} and into a {@link BloomeryFilterExec}, where that pays: the
 * filter must be too large for the processor's caches, and the rows cheap to copy.
 */
final class BatchingRule extends Rule<SparkPlan> {
  private static final long CACHED_BYTES = 32 << 20;
  private static final int WIDEST_ROW = 64;

  /** Returns the rule in the form that Spark runs on every finished plan. */
  static ColumnarRule asExtension() {
    return new ColumnarRule() {
      @Override
      public Rule<SparkPlan> preColumnarTransitions() {
        return new BatchingRule();
      }
    };
  }

  @Override
  public SparkPlan apply(SparkPlan plan) {
    SparkPlan batched = rewrite(plan);
    return batched.fastEquals(plan) || plan.exists(BatchingRule::asksForItsFile) ? plan : batched;
  }

  private static SparkPlan rewrite(SparkPlan plan) {
    SparkPlan node = plan.mapChildren(BatchingRule::rewrite);
    return node instanceof FilterExec where
            && hasLookup(where.condition())
            && where.child().schema().defaultSize() <= WIDEST_ROW
        ? filter(where.condition(), where.child())
        : node;
  }

  /** Keeps the order of the conditions, since one may guard the next. */
  private static SparkPlan filter(Expression condition, SparkPlan rows) {
    if (!hasLookup(condition)) {
      return new FilterExec(condition, rows);
    }
    return condition instanceof And both
        ? filter(both.right(), filter(both.left(), rows))
        : new BloomeryFilterExec(condition, rows);
  }

  private static boolean hasLookup(Expression condition) {
    if (condition instanceof And both) {
      return hasLookup(both.left()) || hasLookup(both.right());
    }
    return (condition instanceof Not not ? not.child() : condition) instanceof LookupExpression call
        && call.question == LookupFunction.CONTAINS
        && call.key instanceof Attribute
        && call.source.planned.bytes() > CACHED_BYTES;
  }

  /** Such a function tells of the row that was read last, which in a batch is a later one. */
  private static boolean asksForItsFile(SparkPlan node) {
    return ScalaSeqs.<Expression>from(node, "expressions")
        .exists(root -> root.exists(part -> part.prettyName().startsWith("input_file_")));
  }
}

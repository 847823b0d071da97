package dev.bloomery.spring;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.Expression;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.ClassUtils;

/**
 * Takes keys out of a call. One that only names a parameter does so without evaluating anything.
 */
final class KeyExpression {
  private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();
  private static final Pattern POSITION = Pattern.compile("#[ap](\\d{1,3})");
  private static final Pattern PATH = Pattern.compile("(#\\w+)((?:\\??\\.\\w+(?:\\(\\))?)+)");

  private final Method method;
  private final Expression expression;
  private final int parameter;

  /** The parameter that a plain path such as {@code #request.id} starts from, or -1. */
  private final int origin;

  /** A call that needs variables borrows its accessors, which remember what they have looked up. */
  private final StandardEvaluationContext shared = new StandardEvaluationContext();

  KeyExpression(MarkedMethods.Use<?> use, String text) {
    method = use.method();
    if (text.isBlank() && method.getParameterCount() != 1) {
      throw use.wrong(
          "the method has " + method.getParameterCount() + " parameters",
          "Say where the key is, as in key = \"#id\".");
    }
    String source = text.isBlank() ? "#p0" : text.strip();
    Matcher path = PATH.matcher(source);
    parameter = indexOf(source);
    origin = path.matches() ? indexOf(path.group(1)) : -1;
    try {
      SpelExpression parsed =
          origin < 0
              ? new SpelExpressionParser().parseRaw(source)
              : compiling().parseRaw("#root" + path.group(2));
      checkVariables(use, parsed.getAST());
      expression = parsed;
    } catch (ParseException failure) {
      throw use.wrong(String.valueOf(failure.getMessage()), "Correct the expression.");
    }
  }

  /** Returns a parser whose expressions become bytecode where their types are public. */
  private SpelExpressionParser compiling() {
    return new SpelExpressionParser(
        new SpelParserConfiguration(
            SpelCompilerMode.MIXED, method.getDeclaringClass().getClassLoader()));
  }

  /** An unknown variable is null to the evaluator, which would make a wrong key in silence. */
  private void checkVariables(MarkedMethods.Use<?> use, SpelNode node) {
    String name = node.toStringAST();
    if (node instanceof VariableReference
        && !List.of("#this", "#root").contains(name)
        && indexOf(name) < 0) {
      throw use.wrong(
          "the method has no parameter " + name,
          "Use a position such as #p0, or a name if the code is compiled with -parameters. For"
              + " what the method returns, use resultKey.");
    }
    for (int i = 0; i < node.getChildCount(); i++) {
      checkVariables(use, node.getChild(i));
    }
  }

  private int indexOf(String variable) {
    Matcher position = POSITION.matcher(variable);
    if (position.matches()) {
      int index = Integer.parseInt(position.group(1));
      return index < method.getParameterCount() ? index : -1;
    }
    String[] names = Objects.requireNonNullElse(NAMES.getParameterNames(method), new String[0]);
    return variable.startsWith("#") ? List.of(names).indexOf(variable.substring(1)) : -1;
  }

  /** Returns the class of its value as far as the method's signature tells. */
  Class<?> declaredType() {
    return parameter < 0
        ? Object.class
        : ClassUtils.resolvePrimitiveIfNecessary(method.getParameterTypes()[parameter]);
  }

  @Nullable Object evaluate(@Nullable Object root, Object[] arguments) {
    if (parameter >= 0) {
      return arguments[parameter];
    } else if (origin >= 0) {
      return expression.getValue(shared, arguments[origin]);
    }
    StandardEvaluationContext context =
        new MethodBasedEvaluationContext(root, method, arguments, NAMES);
    shared.applyDelegatesTo(context);
    return expression.getValue(context);
  }
}

package dev.lifecycle.spring.bus;

import dev.lifecycle.spring.internal.BeanMethod;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.NativeDetector;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Elvis;
import org.springframework.expression.spel.ast.Operator;
import org.springframework.expression.spel.ast.OperatorNot;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;

/** The {@code key} or the {@code condition} of an annotated handler. Thread-safe. */
final class HandlerExpression {

    private static final Set<String> BUILT_IN_VARIABLES = Set.of("root", "this");

    private final BeanMethod<?> method;
    private final String attribute;
    private final SpelExpression expression;
    private final StandardEvaluationContext shared = new StandardEvaluationContext();

    /** The variables, each with the index of its parameter. */
    private final Map<String, Integer> variables = new HashMap<>();

    /**
     * What an expression sees with no {@code #}, under the names that {@code @EventListener} uses.
     *
     * @param event the payload
     */
    public record Root(@Nullable Object event, List<@Nullable Object> args) {}

    /** Refuses the method if the text is malformed, or names a variable or a record's property that does not exist. */
    @SuppressWarnings("deprecation") // Spring 7.0 has no other way to set the compiler's mode.
    HandlerExpression(BeanMethod<?> method, String attribute, String text, BeanFactory beans) {
        this.method = method;
        this.attribute = attribute;
        try {
            // A key is compiled after a hundred calls, and goes back to the interpreter if the types change. A
            // condition stays
            // interpreted, as that of an @EventListener does.
            SpelCompilerMode mode = attribute.equals("key") && !NativeDetector.inNativeImage()
                    ? SpelCompilerMode.MIXED
                    : SpelCompilerMode.OFF;
            expression = new SpelExpressionParser(
                            new SpelParserConfiguration(mode, method.beanType().getClassLoader()))
                    .parseRaw(text);
        } catch (ParseException malformed) {
            throw method.refuse(
                    "Its %s is malformed: %s.".formatted(attribute, malformed.getMessage()),
                    "Write a SpEL expression, such as #order.id.");
        }
        @Nullable String @Nullable [] names = new DefaultParameterNameDiscoverer().getParameterNames(method.method());
        for (int index = 0; index < method.parameterTypes().size(); index++) {
            variables.put("p" + index, index);
            variables.put("a" + index, index);
            String name = names != null && index < names.length ? names[index] : null;
            if (name != null) {
                variables.put(name, index);
            }
        }
        checkVariables(expression.getAST());
        checkProperties(expression.getAST());
        shared.setBeanResolver(new BeanFactoryResolver(beans));
        shared.setTypeLocator(new StandardTypeLocator(method.beanType().getClassLoader()));
        // The context makes these at first use, and each evaluation is to share their caches.
        shared.applyDelegatesTo(new StandardEvaluationContext());
    }

    /** SpEL takes an unknown variable for null, which would turn a misspelt key into no key. */
    private void checkVariables(SpelNode node) {
        if (node instanceof VariableReference) {
            String name = node.toStringAST().substring(1);
            if (!variables.containsKey(name) && !BUILT_IN_VARIABLES.contains(name)) {
                throw method.refuse(
                        "Its %s uses #%s, which is not one of its parameters.".formatted(attribute, name),
                        "Use one of %s. Names need the compiler's -parameters option."
                                .formatted(new TreeSet<>(variables.keySet())));
            }
        }
        for (int index = 0; index < node.getChildCount(); index++) {
            checkVariables(node.getChild(index));
        }
    }

    /** Follows the paths that are operands. Elsewhere, as in a selection, a name may belong to another object. */
    private void checkProperties(SpelNode node) {
        List<SpelNode> children = IntStream.range(0, node.getChildCount())
                .mapToObj(node::getChild)
                .toList();
        if (node instanceof CompoundExpression) {
            checkPath(children);
        } else if (node instanceof PropertyOrFieldReference) {
            checkPath(List.of(node));
        } else if (node instanceof Operator
                || node instanceof OperatorNot
                || node instanceof Ternary
                || node instanceof Elvis) {
            children.forEach(this::checkProperties);
        }
    }

    private void checkPath(List<SpelNode> steps) {
        Class<?> type = Root.class;
        for (SpelNode step : steps) {
            if (step instanceof VariableReference) {
                type = parameterType(variables.getOrDefault(step.toStringAST().substring(1), -1));
            } else if (step instanceof PropertyOrFieldReference property && type.isRecord()) {
                type = propertyType(type, property.getName());
            } else {
                return;
            }
        }
    }

    private Class<?> parameterType(int index) {
        return index < 0 || index >= method.parameterTypes().size()
                ? Object.class
                : method.parameterTypes().get(index).toClass();
    }

    private Class<?> propertyType(Class<?> record, String name) {
        Class<?> type = RecordProperties.typeOf(record, name);
        if (type != null) {
            return record == Root.class && name.equals("event") ? parameterType(0) : type;
        }
        if (record == Root.class) {
            throw method.refuse(
                    "Its %s uses '%s' without saying of what.".formatted(attribute, name),
                    "Write event.%s, or begin with # and the name of a parameter. Put a fixed text in single quotes."
                            .formatted(name));
        }
        throw method.refuse(
                "Its %s uses '%s', which %s does not have.".formatted(attribute, name, record.getSimpleName()),
                "Use one of %s.".formatted(RecordProperties.componentsOf(record)));
    }

    /** As in {@code @EventListener}, the texts "true", "on", "yes" and "1" pass too. */
    boolean isTrue(@Nullable Object payload, String event) {
        return Boolean.TRUE.equals(evaluate(payload, event, Boolean.class));
    }

    @Nullable
    Object valueFor(@Nullable Object payload, String event) {
        return evaluate(payload, event, null);
    }

    private @Nullable Object evaluate(@Nullable Object payload, String event, @Nullable Class<?> type) {
        List<@Nullable Object> arguments = Arrays.asList(payload, event);
        var context = new StandardEvaluationContext(new Root(payload, arguments)) {
            @Override
            public @Nullable Object lookupVariable(String name) {
                Integer index = variables.get(name);
                return index == null ? null : arguments.get(index);
            }
        };
        shared.applyDelegatesTo(context);
        try {
            return expression.getValue(context, type);
        } catch (EvaluationException failure) {
            throw new IllegalArgumentException(
                    "The %s '%s' of %s failed: %s"
                            .formatted(attribute, expression.getExpressionString(), method, failure.getMessage()),
                    failure);
        }
    }
}

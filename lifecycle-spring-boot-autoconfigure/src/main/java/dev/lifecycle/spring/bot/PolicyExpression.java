package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.handler.Policy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads an expression such as {@code private | (group & !muted)} into {@link Policy#any}, {@link Policy#all} and
 * {@link Policy#not}. As in Spring's profile expressions, {@code &} and {@code |} need parentheses to be mixed.
 */
final class PolicyExpression {

    private static final Pattern TOKEN = Pattern.compile("[&|!()]|[^&|!()\\s]+");
    private static final Set<String> OPERATORS = Set.of("&", "|");

    private final String text;
    private final Deque<String> tokens;
    private final Function<String, Policy> named;

    private PolicyExpression(String text, Function<String, Policy> named) {
        this.text = text;
        this.tokens =
                TOKEN.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayDeque::new));
        this.named = named;
    }

    /**
     * The policy that the text describes.
     *
     * @throws IllegalArgumentException if the text is malformed
     */
    static Policy parse(String text, Function<String, Policy> named) {
        var expression = new PolicyExpression(text, named);
        Policy whole = expression.sequence();
        if (!expression.tokens.isEmpty()) {
            throw expression.malformed();
        }
        return whole;
    }

    private Policy sequence() {
        List<Policy> operands = new ArrayList<>(List.of(operand()));
        String operator = tokens.isEmpty() ? "" : tokens.getFirst();
        while (OPERATORS.contains(operator) && operator.equals(tokens.peekFirst())) {
            tokens.removeFirst();
            operands.add(operand());
        }
        Policy[] each = operands.toArray(Policy[]::new);
        return "|".equals(operator) ? Policy.any(each) : Policy.all(each);
    }

    private Policy operand() {
        String token = tokens.pollFirst();
        if (token == null || OPERATORS.contains(token) || ")".equals(token)) {
            throw malformed();
        }
        if ("!".equals(token)) {
            return Policy.not(operand());
        }
        if (!"(".equals(token)) {
            return named.apply(token);
        }
        Policy inner = sequence();
        if (!")".equals(tokens.pollFirst())) {
            throw malformed();
        }
        return inner;
    }

    private IllegalArgumentException malformed() {
        return new IllegalArgumentException("'" + text + "' is malformed");
    }
}

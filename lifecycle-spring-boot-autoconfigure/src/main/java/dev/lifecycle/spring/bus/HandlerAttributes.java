package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.internal.BusDefaults;
import dev.lifecycle.bus.internal.SubscriptionSettings;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.internal.BeanMethod;
import dev.lifecycle.spring.internal.Transactions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.Order;
import org.springframework.scheduling.annotation.Async;

/** Reads the options of a handler from its annotation, and refuses those that cannot work. */
final class HandlerAttributes {

    private final BeanMethod<LifecycleHandler> method;
    private final LifecycleHandler annotation;
    private final String defaultId;
    private final ConfigurableApplicationContext context;

    HandlerAttributes(BeanMethod<LifecycleHandler> method, String defaultId, ConfigurableApplicationContext context) {
        this.defaultId = defaultId;
        this.method = method;
        this.annotation = method.annotation();
        this.context = context;
    }

    /**
     * The settings.
     *
     * @param typeCheck what a payload must pass before the annotation's own condition, if anything
     */
    SubscriptionSettings settings(SubscriptionSettings.@Nullable Condition typeCheck) {
        if (annotation.afterCommit() && !Transactions.AVAILABLE) {
            throw method.refuse(
                    "It is marked afterCommit, but the application has no transactions.",
                    "Add spring-tx, or remove afterCommit.");
        }
        if (annotation.concurrency() < 0) {
            throw method.refuse(
                    "Its concurrency is " + annotation.concurrency() + ".", "Set it to at least 1, or remove it.");
        }
        if (annotation.priority() == 0
                && AnnotatedElementUtils.hasAnnotation(method.method(), Order.class)
                && !AnnotatedElementUtils.hasAnnotation(method.method(), EventListener.class)) {
            throw method.refuse(
                    "It has an @Order, which does not order handlers.",
                    "Replace it with the handler's priority. Higher ones run first.");
        }
        HandlerExpression key = expression("key", annotation.key());
        if ((annotation.durable() || key != null || annotation.concurrency() > 0) && returnsBeforeItRuns()) {
            throw method.refuse(
                    "It is @Async and returns nothing, so its event would count as handled before the method has run.",
                    "Remove @Async, since durable and afterCommit handlers run in the background anyway, "
                            + "or return a CompletableFuture.");
        }
        return new SubscriptionSettings(
                annotation.priority(),
                condition(typeCheck),
                key == null ? null : key::valueFor,
                annotation.concurrency(),
                annotation.afterCommit(),
                durable());
    }

    boolean returnsBeforeItRuns() {
        return method.method().getReturnType() == void.class
                && (AnnotatedElementUtils.hasAnnotation(method.method(), Async.class)
                        || AnnotatedElementUtils.hasAnnotation(method.beanType(), Async.class));
    }

    private SubscriptionSettings.@Nullable Condition condition(SubscriptionSettings.@Nullable Condition typeCheck) {
        HandlerExpression condition = expression("condition", annotation.condition());
        if (condition == null) {
            return typeCheck;
        }
        return (payload, event) ->
                (typeCheck == null || typeCheck.test(payload, event)) && condition.isTrue(payload, event);
    }

    private @Nullable HandlerExpression expression(String attribute, String text) {
        return text.isBlank() ? null : new HandlerExpression(method, attribute, text, context);
    }

    private SubscriptionSettings.@Nullable Durable durable() {
        if (!annotation.durable()) {
            if (annotation.attempts() != BusDefaults.ATTEMPTS
                    || !(annotation.id() + annotation.retryDelay() + annotation.maxRetryDelay()).isEmpty()) {
                throw method.refuse(
                        "It has an id or retry settings, which only a durable handler uses.",
                        "Add durable = true, or remove them.");
            }
            return null;
        }
        if (annotation.once()) {
            throw method.refuse("It is marked both once and durable.", "Remove one of the two.");
        }
        if (annotation.attempts() < 1) {
            throw method.refuse("Its attempts are " + annotation.attempts() + ".", "Set them to at least 1.");
        }
        Duration first = duration("retryDelay", annotation.retryDelay(), BusDefaults.RETRY_DELAY);
        Duration longest = duration(
                "maxRetryDelay",
                annotation.maxRetryDelay(),
                Collections.max(List.of(first, BusDefaults.MAX_RETRY_DELAY)));
        if (first.isNegative() || longest.compareTo(first) < 0) {
            throw method.refuse(
                    "Its retry delays go from %s to %s.".formatted(first, longest),
                    "Set a retryDelay of zero or more, and a maxRetryDelay that is no shorter.");
        }
        String id = method.resolve(annotation.id(), context.getEnvironment());
        return new SubscriptionSettings.Durable(
                id.isBlank() ? defaultId : id, annotation.attempts(), new Backoff(first, longest));
    }

    private Duration duration(String attribute, String text, Duration byDefault) {
        String resolved = method.resolve(text, context.getEnvironment());
        try {
            return resolved.isBlank() ? byDefault : DurationStyle.detectAndParse(resolved);
        } catch (IllegalArgumentException malformed) {
            throw method.refuse(
                    "Its %s is '%s', which is no duration.".formatted(attribute, resolved),
                    "Write one such as 500ms, 10s or 5m.");
        }
    }
}

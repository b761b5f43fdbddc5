package dev.lifecycle.bus.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.internal.Backoff;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options of one handler, from {@link HandlerOptions} or from an annotation.
 *
 * @param concurrency 0 for the default
 * @param durable null unless the handler is durable
 */
public record SubscriptionSettings(
        int priority,
        @Nullable Condition condition,
        @Nullable Key key,
        int concurrency,
        boolean afterCommit,
        @Nullable Durable durable) {

    private static final SubscriptionSettings DEFAULTS = new SubscriptionSettings(0, null, null, 0, false, null);

    private static volatile @Nullable Function<HandlerOptions<?>, SubscriptionSettings> reader;

    /** Tells whether a handler wants an event whose payload is of its type. */
    public interface Condition {

        /** Whether it does. */
        boolean test(@Nullable Object payload, String event);
    }

    /** Finds the key of an event. */
    public interface Key {

        /** The key, or null for none. */
        @Nullable
        Object of(@Nullable Object payload, String event);
    }

    /**
     * The settings that only a durable handler has.
     *
     * @param id names the handler on the bus. One handler may be subscribed to several names.
     */
    public record Durable(String id, int attempts, Backoff backoff) {}

    /** Called by {@link HandlerOptions} when it is loaded, so that no public method of it names this type. */
    public static void readWith(Function<HandlerOptions<?>, SubscriptionSettings> settingsOfOptions) {
        reader = settingsOfOptions;
    }

    /** What the options say now. */
    public static SubscriptionSettings of(HandlerOptions<?> options) {
        return requireNonNull(reader).apply(options);
    }

    /** The defaults, with that priority. */
    public static SubscriptionSettings withPriority(int priority) {
        return priority == 0 ? DEFAULTS : new SubscriptionSettings(priority, null, null, 0, false, null);
    }

    /** Whether the handler's background calls go by key, apart from the other handlers of their event. */
    boolean isKeyed() {
        return key != null || concurrency > 0;
    }

    /** Whether the handler's events depend on the outcome of their transaction. */
    boolean needsTransaction() {
        return afterCommit || durable != null;
    }
}

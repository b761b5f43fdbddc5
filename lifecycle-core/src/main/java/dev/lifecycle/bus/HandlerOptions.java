package dev.lifecycle.bus;

import dev.lifecycle.bus.internal.BusDefaults;
import dev.lifecycle.bus.internal.SubscriptionSettings;
import dev.lifecycle.internal.Backoff;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * When and where a handler of payloads of type {@code T} runs. Read once, when the handler is registered. Not
 * thread-safe.
 */
public final class HandlerOptions<T> {

    static {
        SubscriptionSettings.readWith(HandlerOptions::settings);
    }

    private int priority;
    private @Nullable Predicate<? super T> condition;
    private @Nullable Function<? super T, ? extends @Nullable Object> key;
    private int concurrency;
    private boolean afterCommit;
    private @Nullable String id;
    private int attempts = BusDefaults.ATTEMPTS;
    private Duration retryDelay = BusDefaults.RETRY_DELAY;
    private Duration maxRetryDelay = BusDefaults.MAX_RETRY_DELAY;

    /** Creates the default options. */
    public HandlerOptions() {}

    /** Sets the priority. Higher runs first, and the default is 0. */
    public HandlerOptions<T> priority(int priority) {
        this.priority = priority;
        return this;
    }

    /** Has the handler hear only the payloads that pass the test. It is made before an event is held back or stored. */
    public HandlerOptions<T> condition(Predicate<? super T> condition) {
        this.condition = condition;
        return this;
    }

    /**
     * Orders fired, {@code afterCommit} and durable events by a key. One owner's events with the same key run one at a
     * time and in order, whatever their names, and different keys run in parallel. Keys are compared by their
     * {@code toString}, and null means no key. The function runs on the thread that triggers the event.
     */
    public HandlerOptions<T> key(Function<? super T, ? extends @Nullable Object> key) {
        this.key = key;
        return this;
    }

    /** Sets how many fired, {@code afterCommit} or durable events the handler may work on at once. */
    public HandlerOptions<T> concurrency(int concurrency) {
        this.concurrency = BusDefaults.positive("concurrency", concurrency);
        return this;
    }

    /**
     * Has an event of a Spring transaction wait for the commit and then run in the background. It is dropped on rollback.
     */
    public HandlerOptions<T> afterCommit() {
        afterCommit = true;
        return this;
    }

    /**
     * Has each event stored before the triggering call returns, and then run in the background until it succeeds or its
     * attempts are used up.
     *
     * @param id names the handler in the stored events, and is unique on the bus. Keep it when you rename the code.
     */
    public HandlerOptions<T> durable(String id) {
        if (id.isBlank()) {
            throw new IllegalArgumentException("The id of a durable handler is blank.");
        }
        this.id = id;
        return this;
    }

    /** Sets how often a durable event is tried before it is kept as failed. The default is 10. */
    public HandlerOptions<T> attempts(int attempts) {
        this.attempts = BusDefaults.positive("attempts", attempts);
        return this;
    }

    /** Sets the waits between the attempts of a durable event. They double, by default from 1 second up to 5 minutes. */
    public HandlerOptions<T> retryDelay(Duration first, Duration longest) {
        if (first.isNegative() || longest.compareTo(first) < 0) {
            throw new IllegalArgumentException(
                    "The retry delays must grow from zero or more, but go from %s to %s.".formatted(first, longest));
        }
        retryDelay = first;
        maxRetryDelay = longest;
        return this;
    }

    @SuppressWarnings("unchecked") // the payload is checked against the handler's type first
    private SubscriptionSettings settings() {
        var test = (Predicate<@Nullable Object>) condition;
        var keyOf = (Function<@Nullable Object, @Nullable Object>) key;
        return new SubscriptionSettings(
                priority,
                test == null ? null : (payload, event) -> test.test(payload),
                keyOf == null ? null : (payload, event) -> keyOf.apply(payload),
                concurrency,
                afterCommit,
                id == null
                        ? null
                        : new SubscriptionSettings.Durable(id, attempts, new Backoff(retryDelay, maxRetryDelay)));
    }
}

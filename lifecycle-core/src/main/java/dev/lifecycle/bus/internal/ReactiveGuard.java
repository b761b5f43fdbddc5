package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Hook;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a call that must follow its caller's transaction, where that may be a reactive one which no plain call can see. Its event
 * would be handled before the commit, and even after a rollback. Thread-safe.
 */
final class ReactiveGuard {

    /** Whether this thread may be running a reactive transaction. Null in an application that has none. */
    volatile @Nullable BooleanSupplier mayHideTransaction;

    /** The hooks that are triggered by calls which the application cannot change. */
    volatile Set<String> exempt = Set.of();

    private final Invoker invoker;

    ReactiveGuard(Invoker invoker) {
        this.invoker = invoker;
    }

    /** Checks an event. */
    void check(EventRoute route, @Nullable Hook<?> hook) {
        if (mayHideTransaction != null && (hook == null || !exempt.contains(hook.name()))) {
            for (Subscription handler : route.all) {
                if (handler.durable || handler.afterCommit) {
                    check(route.event);
                    return;
                }
            }
        }
    }

    /** Checks a call that stores or schedules that event. */
    void check(String event) {
        BooleanSupplier hides = mayHideTransaction;
        if (hides != null && hides.getAsBoolean() && invoker.state().transaction == null) {
            throw new IllegalStateException(
                    ("'%s' must follow its caller's transaction, but a plain call on a non-blocking thread cannot "
                                    + "see a reactive one. Make the call a step of the chain, with ReactiveEventPublisher.")
                            .formatted(event));
        }
    }
}

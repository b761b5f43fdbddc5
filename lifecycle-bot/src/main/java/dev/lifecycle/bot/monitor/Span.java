package dev.lifecycle.bot.monitor;

import dev.lifecycle.internal.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A piece of a bot's work, as a {@link BotMonitor} follows it. It may be entered and ended on any thread. */
@FunctionalInterface
public interface Span {

    /** The span of work that nobody follows. */
    Span NONE = (outcome, failure) -> {};

    /** Undoes an {@code enter}, on the same thread. */
    @FunctionalInterface
    interface Scope extends AutoCloseable {

        /** Has nothing to undo. */
        Scope NONE = () -> {};

        @Override
        void close();
    }

    /** Blocking work with a result. */
    @FunctionalInterface
    interface Work<T, E extends Exception> {
        T run() throws E;
    }

    /**
     * Called once, when the work has ended.
     *
     * @param failure its message may quote what a user wrote
     */
    void end(String outcome, @Nullable Throwable failure);

    /** Makes this the parent of the spans that this thread begins. */
    default Scope enter() {
        return Scope.NONE;
    }

    /** Ends the span as {@code success}, or as {@code error} if there is a failure. */
    default void end(@Nullable Throwable failure) {
        end(failure == null ? "success" : "error", failure);
    }

    /** Runs the work, and ends the span with it. */
    default <T, E extends Exception> T during(Work<T, E> work) throws E {
        T result;
        try {
            result = work.run();
        } catch (Throwable failure) {
            end(failure);
            throw failure;
        }
        end(null);
        return result;
    }

    /** Starts the work, and ends the span with its future. */
    default <F extends CompletableFuture<?>> F until(Supplier<F> work) {
        try {
            F started = work.get();
            if (this != NONE) {
                started.whenComplete((value, failure) -> end(failure == null ? null : Failures.unwrap(failure)));
            }
            return started;
        } catch (RuntimeException | Error failure) {
            end(failure);
            throw failure;
        }
    }
}

package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.internal.run.NamedMiddleware;
import dev.lifecycle.bot.internal.run.UserRateLimit;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** Runs around handlers, on the worker. It refuses an update by returning without a call to {@link Next#proceed}. */
@FunctionalInterface
public interface Middleware {

    /** The name of middleware that gives none. */
    String UNNAMED = "unnamed";

    /** The middleware and handlers that follow. */
    @FunctionalInterface
    interface Next {

        /**
         * Runs them, at most once and before {@link #handle} returns, and throws what they throw.
         *
         * @return completes when a future that the handler returned has
         */
        CompletionStage<Void> proceed() throws Exception;
    }

    /** Refuses the update, or wraps what follows. */
    void handle(UpdateContext context, Next next) throws Exception;

    /** Its name in {@code adapter.event.blocked}. It breaks ties in {@link #order()}. */
    default String name() {
        return getClass().isSynthetic() || getClass().isAnonymousClass()
                ? UNNAMED
                : getClass().getSimpleName();
    }

    /** Among the bot's middleware, lower runs first. */
    default int order() {
        return 0;
    }

    /**
     * Lets each user send that many messages, presses and inline queries at once, and as many again in each period. What is
     * over the limit reaches no handler, and the user is told so once in a period. An update counts for the time when it was sent. An album counts as one; payments and
     * notices are never refused. The counts of a period over a minute are stored, so they hold through restarts. A
     * cluster's node sees another's count when that update has finished, so a user's updates that overlap on several nodes can
     * exceed the limit.
     *
     * <p>Handlers that are given the same instance share one allowance.
     */
    static Middleware rateLimit(int updates, Duration period) {
        return new UserRateLimit(updates, period);
    }

    /** Gives a lambda a name and an order. */
    static Middleware named(String name, int order, Middleware middleware) {
        return new NamedMiddleware(name, order, middleware);
    }
}

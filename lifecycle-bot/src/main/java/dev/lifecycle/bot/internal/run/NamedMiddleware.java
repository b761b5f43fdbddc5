package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.UpdateContext;

/** What {@link Middleware#named} gives. */
public record NamedMiddleware(String name, int order, Middleware wrapped) implements Middleware {

    /** The middleware that does the work, under any number of names. */
    static Middleware unwrap(Middleware middleware) {
        return middleware instanceof NamedMiddleware named ? unwrap(named.wrapped) : middleware;
    }

    @Override
    public void handle(UpdateContext context, Next next) throws Exception {
        wrapped.handle(context, next);
    }
}

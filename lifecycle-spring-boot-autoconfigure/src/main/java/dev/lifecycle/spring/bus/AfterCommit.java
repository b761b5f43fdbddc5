package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.spring.internal.Commit;
import org.jspecify.annotations.Nullable;

/**
 * Holds a call back until the event's transaction has committed, then makes it in the background. On the committing
 * thread its writes would join the finished transaction, or need a second connection while the first is still held.
 */
record AfterCommit(BusContainer container, String owner, Handler<@Nullable Object> handler)
        implements Handler<@Nullable Object>, BusContainer.BeanHandler {

    @Override
    @SuppressWarnings("NullAway") // before JDK 22 it cannot see that the handler's type argument is nullable
    public @Nullable Object handle(@Nullable Object payload, String event) throws Exception {
        if (container.attachment() instanceof Commit commit) {
            commit.checkBeforeCommit(() -> container.requireRoom(event));
            commit.then(() -> container.fireTo(owner, handler, event, payload));
            return null;
        }
        return handler.handle(payload, event);
    }
}

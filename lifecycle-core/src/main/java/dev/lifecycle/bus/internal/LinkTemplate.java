package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.Listener;
import dev.lifecycle.internal.ClassTemplate;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Never used under this name: {@link Link} defines a hidden class from its bytes for each handler of a hot route. */
final class LinkTemplate extends Link {

    private static final Subscription HANDLER = ClassTemplate.classData(MethodHandles.lookup(), Subscription.class);

    private final @Nullable Link next;

    LinkTemplate(@Nullable Link next) {
        this.next = next;
    }

    @Override
    @SuppressWarnings("NullAway") // before JDK 22 it cannot see that the handlers' type argument is nullable
    @Nullable
    Object run(
            Invoker invoker,
            String event,
            @Nullable Hook<?> hook,
            @Nullable Object original,
            @Nullable Object data,
            OnFailure onFailure) {
        Object current = data;
        // The calls of the handler stand here, and not in a shared method, so that each copy has call sites of its own.
        try {
            Subscription.Target target = HANDLER.claim(event, data);
            if (target != null) {
                Listener<@Nullable Object> listener = target.listener();
                if (listener != null) {
                    listener.accept(data);
                } else {
                    current = invoker.take(target.shortcut().handle(data, event), HANDLER, event, hook, original, data);
                }
            }
        } catch (Throwable failure) {
            invoker.failed(event, HANDLER.owner, data, failure, onFailure);
        }
        return next == null ? current : next.run(invoker, event, hook, original, current, onFailure);
    }
}

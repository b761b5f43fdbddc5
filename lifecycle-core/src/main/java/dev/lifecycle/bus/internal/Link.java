package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.internal.ClassTemplate;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * One handler of a hot route, and the way to the next. A loop over handlers makes all its calls from one place, which
 * the JIT cannot inline and the processor predicts badly. Each link is its own copy of {@link LinkTemplate}, so each of
 * its calls has one target.
 */
abstract class Link {

    /** Enough events to pay for defining and compiling the copies, also where handlers come and go. */
    static final int HOT = 100_000;

    /** The JIT inlines two targets unaided. */
    private static final int FEWEST = 3;

    /** Each link takes a stack frame. */
    private static final int MOST = 128;

    /** As {@link Invoker#step}, for this handler and the later ones. */
    abstract @Nullable Object run(
            Invoker invoker,
            String event,
            @Nullable Hook<?> hook,
            @Nullable Object original,
            @Nullable Object data,
            OnFailure onFailure);

    static boolean suits(Subscription[] handlers) {
        return handlers.length >= FEWEST && handlers.length <= MOST;
    }

    /** The first link, or null if the template cannot be copied. */
    static @Nullable Link chain(Subscription[] handlers) {

        Link next = null;
        for (int i = handlers.length - 1; i >= 0; i--) {
            handlers[i].findShortcut();
            next = (Link) Template.INSTANCE.instantiate(handlers[i], next);
            if (next == null) {
                return null;
            }
        }
        return next;
    }

    /** Read when the first route gets hot. */
    private static final class Template {
        static final ClassTemplate INSTANCE = new ClassTemplate(MethodHandles.lookup(), "LinkTemplate");
    }
}

package dev.lifecycle.bot.internal.monitor;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import io.micrometer.context.ContextRegistry;
import org.jspecify.annotations.Nullable;

/**
 * The ephemeral update that led to the running code, so that its answers stay private. It belongs to a thread. Unlike the {@link
 * UpdateScope} it also follows new work, such as a fired event, since it goes wherever Micrometer's context does.
 */
public final class EphemeralCause {

    private static final ThreadLocal<IncomingUpdate> CURRENT = new ThreadLocal<>();

    private static volatile boolean inUse;

    private EphemeralCause() {}

    /** This thread's, if it has one. Until the first ephemeral update, this reads one field. */
    public static @Nullable IncomingUpdate current() {
        return inUse ? CURRENT.get() : null;
    }

    /** Makes it this thread's, and gives the one to set again afterwards. */
    static @Nullable IncomingUpdate set(@Nullable IncomingUpdate cause) {
        IncomingUpdate before = current();
        if (cause != null) {
            if (!inUse) {
                beginUse();
            }
            CURRENT.set(cause);
        } else if (before != null) {
            CURRENT.remove();
        }
        return before;
    }

    /** No earlier, because a registered accessor adds a little to every background event. */
    private static synchronized void beginUse() {
        if (!inUse) {
            ContextRegistry.getInstance().registerThreadLocalAccessor(EphemeralCause.class.getName(), CURRENT);
            inUse = true;
        }
    }
}

package dev.lifecycle.internal;

import io.micrometer.context.ContextRegistry;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Texts that tell the running code what led to it. They belong to a thread, and go to other threads wherever Micrometer's
 * context does. They are also stored with each durable event and schedule, so a key and the form of its value must never change.
 */
public final class Baggage {

    /** The key of the entries in a captured context, such as Reactor's. */
    public static final String CONTEXT_KEY = Baggage.class.getName();

    private static final ThreadLocal<Map<String, String>> CURRENT = new ThreadLocal<>();

    private static volatile boolean inUse;

    private Baggage() {}

    /** This thread's, which is usually empty. Until some thread has had any, this reads one field. */
    public static Map<String, String> current() {
        Map<String, String> entries = inUse ? CURRENT.get() : null;
        return entries == null ? Map.of() : entries;
    }

    /** Makes the entries, which must not change, this thread's. Gives those to set again afterwards. */
    public static Map<String, String> set(Map<String, String> entries) {
        Map<String, String> before = current();
        if (!entries.isEmpty()) {
            if (!inUse) {
                beginUse();
            }
            CURRENT.set(entries);
        } else if (!before.isEmpty()) {
            CURRENT.remove();
        }
        return before;
    }

    /** Does the work with those entries and no others. */
    public static <T> T during(Map<String, String> entries, Supplier<T> work) {
        Map<String, String> before = set(entries);
        try {
            return work.get();
        } finally {
            set(before);
        }
    }

    /** As {@link #during}, for work with no result. */
    public static void run(Map<String, String> entries, Runnable work) {
        during(entries, () -> {
            work.run();
            return true;
        });
    }

    /** The work, made to run with the entries that this thread has now. */
    public static Runnable wrap(Runnable work) {
        Map<String, String> entries = current();
        return () -> run(entries, work);
    }

    /** No earlier, because a registered accessor adds a little to every background event. */
    private static synchronized void beginUse() {
        if (!inUse) {
            ContextRegistry.getInstance().registerThreadLocalAccessor(CONTEXT_KEY, CURRENT);
            inUse = true;
        }
    }
}

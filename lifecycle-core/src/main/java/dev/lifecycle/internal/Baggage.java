package dev.lifecycle.internal;

import io.micrometer.context.ContextRegistry;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Texts that tell the running code what led to it. They belong to a thread, and go to other threads wherever Micrometer's
 * context does. They are also stored with each durable event and schedule, so a key and the form of its value must never change.
 */
public final class Baggage {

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

    /** No earlier, because a registered accessor adds a little to every background event. */
    private static synchronized void beginUse() {
        if (!inUse) {
            ContextRegistry.getInstance().registerThreadLocalAccessor(Baggage.class.getName(), CURRENT);
            inUse = true;
        }
    }
}

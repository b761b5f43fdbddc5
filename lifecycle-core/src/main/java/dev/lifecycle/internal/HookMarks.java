package dev.lifecycle.internal;

import io.micrometer.context.ContextRegistry;

/**
 * The kinds of hook whose handlers led to the running code. A component does not announce what the handlers of its own
 * kind ask of it, or they would feed themselves. The marks belong to a thread, and go to other threads wherever
 * Micrometer's context does, which includes the bus.
 */
public enum HookMarks {
    // The ordinals are the bit sets.
    NONE,
    CLIENT,
    MESSAGE,
    BOTH;

    /** The key of the marks in a captured context, such as Reactor's. */
    public static final String CONTEXT_KEY = HookMarks.class.getName();

    private static final HookMarks[] BY_BITS = values();
    private static final ThreadLocal<HookMarks> CURRENT = new ThreadLocal<>();

    private static volatile boolean inUse;

    /** The marks of this thread. Until some hook has had a listener, this reads one field. */
    public static HookMarks current() {
        HookMarks marks = inUse ? CURRENT.get() : null;
        return marks == null ? NONE : marks;
    }

    /** Whether these marks include that one. */
    public boolean has(HookMarks mark) {
        return plus(mark) == this;
    }

    /** These marks and those. */
    @SuppressWarnings("EnumOrdinal")
    public HookMarks plus(HookMarks others) {
        return BY_BITS[ordinal() | others.ordinal()];
    }

    /** Makes these, and no others, the marks of this thread. Enter the result, in a finally block, to undo it. */
    public HookMarks enter() {
        HookMarks before = current();
        if (before != this) {
            if (this == NONE) {
                CURRENT.remove();
            } else {
                if (!inUse) {
                    beginUse();
                }
                CURRENT.set(this);
            }
        }
        return before;
    }

    /** Runs the work with these marks and no others. */
    public void run(Runnable work) {
        HookMarks before = enter();
        try {
            work.run();
        } finally {
            before.enter();
        }
    }

    /** Not before someone listens, because a registered accessor adds a little to every background event. */
    private static synchronized void beginUse() {
        if (!inUse) {
            ContextRegistry.getInstance().registerThreadLocalAccessor(CONTEXT_KEY, CURRENT);
            inUse = true;
        }
    }
}

package dev.lifecycle.internal;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * What follows work from one thread to another: the MDC, whatever Micrometer's context-propagation knows (which
 * includes the {@link HookMarks}), and the {@link UnitOfWork}. Immutable.
 */
public final class ThreadContext {

    /** Something that several threads work for in turn, such as one update of a bot. */
    public interface UnitOfWork {

        /** Runs a step on this thread, with this as the {@linkplain #unitOfWork current} unit. */
        void run(Runnable step);
    }

    private static final ContextSnapshotFactory SNAPSHOTS =
            ContextSnapshotFactory.builder().clearMissing(true).build();
    private static final ThreadLocal<@Nullable UnitOfWork> UNIT = new ThreadLocal<>();

    // Micrometer has an accessor for the MDC, but registering it would change the whole application's behaviour.
    private final @Nullable Map<String, String> mdc = MDC.getCopyOfContextMap();
    private final @Nullable ContextSnapshot snapshot = hasAccessors() ? SNAPSHOTS.captureAll() : null;
    private final @Nullable UnitOfWork unit;

    private ThreadContext(@Nullable UnitOfWork unit) {
        this.unit = unit;
    }

    /** This thread's context, for a later step of the same work, such as the callback of a future. */
    public static ThreadContext capture() {
        return new ThreadContext(UNIT.get());
    }

    /** This thread's context without its unit of work, for something that lives on by itself, such as a fired event. */
    public static ThreadContext captureForNewWork() {
        return new ThreadContext(null);
    }

    /** The executor, made to run its tasks in the context that this thread has now. */
    public static Executor carryThrough(Executor executor) {
        ThreadContext context = capture();
        return task -> executor.execute(context.wrap(task));
    }

    /** What this thread works for, if anything. */
    public static @Nullable UnitOfWork unitOfWork() {
        return UNIT.get();
    }

    /** Sets what this thread works for. The caller sets the earlier value again when its step ends. */
    public static void setUnitOfWork(@Nullable UnitOfWork unit) {
        UNIT.set(unit);
    }

    /** Lets one entry of the MDC also go where only Micrometer's context goes, as through Reactor. */
    public static void propagateMdcEntry(String key) {
        ContextRegistry.getInstance()
                .<String>registerThreadLocalAccessor(
                        "dev.lifecycle." + key,
                        () -> MDC.get(key),
                        value -> MDC.put(key, value),
                        () -> MDC.remove(key));
    }

    /** The task, made to run in this context. */
    public Runnable wrap(Runnable task) {
        return () -> run(task);
    }

    /** Runs the task in this context, and leaves the thread as it was. */
    public void run(Runnable task) {
        Map<String, String> mdcBefore = MDC.getCopyOfContextMap();
        setMdc(mdc);
        try (ContextSnapshot.Scope ignored = setThreadLocals()) {
            if (unit == null) {
                task.run();
            } else {
                unit.run(task);
            }
        } finally {
            setMdc(mdcBefore);
        }
    }

    private ContextSnapshot.@Nullable Scope setThreadLocals() {
        if (snapshot != null) {
            return snapshot.setThreadLocals();
        }
        // An accessor may have been registered since the capture, and this thread's value of it must be hidden too.
        return hasAccessors() ? SNAPSHOTS.captureFrom().setThreadLocals() : null;
    }

    private static boolean hasAccessors() {
        return !ContextRegistry.getInstance().getThreadLocalAccessors().isEmpty();
    }

    // Looking first is cheaper than clearing, which removes thread-locals that the next task would make again.
    private static void setMdc(@Nullable Map<String, String> values) {
        if (values != null) {
            MDC.setContextMap(values);
        } else if (MDC.getCopyOfContextMap() != null) {
            MDC.clear();
        }
    }
}

package dev.lifecycle.bus;

import dev.lifecycle.bus.internal.EventNames;
import java.lang.invoke.MethodType;

/**
 * An event name with the type of its payload. For registering it may also name a parent or {@code *}; the handler then
 * hears only the payloads of that type.
 */
public final class Hook<T> {

    private final String name;
    private final Class<T> payloadType;
    private final boolean observed;

    @SuppressWarnings("unchecked") // int.class is a Class<Integer>
    private Hook(String name, Class<T> payloadType, boolean observed) {
        this.name = EventNames.canonical(name);
        this.payloadType = payloadType.isPrimitive()
                ? (Class<T>) MethodType.methodType(payloadType).wrap().returnType()
                : payloadType;
        this.observed = observed;
    }

    /**
     * Creates a hook, usually kept in a constant.
     *
     * @throws IllegalArgumentException if the name is blank, too long, has an empty segment or misplaces {@code *}
     */
    public static <T> Hook<T> of(String name, Class<T> payloadType) {
        return new Hook<>(name, payloadType, false);
    }

    /** Creates a hook that is only for observing: what its handlers return never replaces the payload. */
    public static <T> Hook<T> observed(String name, Class<T> payloadType) {
        return new Hook<>(name, payloadType, true);
    }

    /** The dotted name. */
    public String name() {
        return name;
    }

    /** What its handlers receive. */
    public Class<T> payloadType() {
        return payloadType;
    }

    /** Whether it was made by {@link #observed}. */
    public boolean isObserved() {
        return observed;
    }

    @Override
    public String toString() {
        return name;
    }
}

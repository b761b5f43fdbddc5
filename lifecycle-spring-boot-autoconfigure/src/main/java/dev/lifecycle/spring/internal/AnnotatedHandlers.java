package dev.lifecycle.spring.internal;

/** The application's {@code @LifecycleHandler} methods. */
public interface AnnotatedHandlers {

    /**
     * Puts the owner's annotated handlers on the bus again, however they were removed, and never twice. A {@code once}
     * handler that has run stays off.
     */
    void restore(String owner);
}

package dev.lifecycle.spring;

/**
 * Changes the application's {@code Environment} while it runs. Thread-safe. Beans that were bound at start-up keep their
 * values: use {@link LiveProperties}, or read the {@code Environment} where a value is needed.
 */
public interface LifecycleConfig {

    /**
     * Overrides the property, above every other source, for the life of the process. If that changes its value, the
     * handlers of {@code config.set} run on this thread before the call returns.
     *
     * @param key in any relaxed spelling: {@code shop.max-items} and {@code shop.maxItems} are one property
     * @param value text, or what Spring converts to text, such as a number, a duration or a list
     * @return whether the value changed
     * @throws IllegalArgumentException if the key is malformed, the value has no form as text, or a class that
     *     {@link LiveProperties} has bound refuses it
     */
    boolean set(String key, Object value);
}

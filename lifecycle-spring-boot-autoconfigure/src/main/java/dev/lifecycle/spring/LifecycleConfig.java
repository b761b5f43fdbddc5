package dev.lifecycle.spring;
import java.util.function.Supplier;

/**
 * Changes the application's {@code Environment} while it runs. Thread-safe. Beans that were bound at start-up keep their
 * values: use {@link #bind}, or read the {@code Environment} where a value is needed.
 */
public interface LifecycleConfig {

    /**
     * Overrides the property, above every other source, for the life of the process. If that changes its value, the
     * handlers of {@code config.set} run on this thread before the call returns.
     *
     * @param key in any relaxed spelling: {@code shop.max-items} and {@code shop.maxItems} are one property
     * @param value text, or what Spring converts to text, such as a number, a duration or a list
     * @return whether the value changed
     * @throws IllegalArgumentException if the key is malformed, the value has no form as text, or a bound class refuses it
     */
    boolean set(String key, Object value);

    /**
     * Binds a {@code @ConfigurationProperties} class now, and again for each edit of the watched file and each
     * {@link #set}. A change after which it would not bind or would be invalid is refused whole, so the last good values
     * stay. It is checked by its constructor and setters, by its constraints if it is {@code @Validated}, and by itself if
     * it is a {@code Validator}.
     *
     * @return gives the latest object, at the cost of reading a field. It is new before the hook of a change is emitted.
     * @throws dev.lifecycle.SetupException if the class has no such annotation, or the present values do not fit
     */
    <T> Supplier<T> bind(Class<T> type);

    /** As {@link #bind(Class)}, for the properties under that prefix. The class needs no annotation. */
    <T> Supplier<T> bind(String prefix, Class<T> type);
}

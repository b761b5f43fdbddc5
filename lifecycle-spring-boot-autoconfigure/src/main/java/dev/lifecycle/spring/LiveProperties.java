package dev.lifecycle.spring;

import java.util.function.Supplier;

/**
 * Binds properties classes again for each edit of the watched file and each {@link LifecycleConfig#set}. A change after
 * which one of them would not bind, or would be invalid, is refused whole, so the last good values stay. Thread-safe.
 *
 * <p>A class is checked by its constructor and setters, by its constraints if it is {@code @Validated}, and by itself if
 * it is a {@code Validator}.
 */
public interface LiveProperties {

    /**
     * Binds a {@code @ConfigurationProperties} class, now and from now on.
     *
     * @return gives the latest object, at the cost of reading a field. It is new before the hook of a change is emitted.
     * @throws dev.lifecycle.SetupException if the class has no such annotation, or the present values do not fit
     */
    <T> Supplier<T> bind(Class<T> type);

    /** As {@link #bind(Class)}, for the properties under that prefix. The class needs no annotation. */
    <T> Supplier<T> bind(String prefix, Class<T> type);
}

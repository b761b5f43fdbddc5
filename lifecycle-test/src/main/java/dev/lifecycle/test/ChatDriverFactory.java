package dev.lifecycle.test;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets {@link LifecycleTest} find a platform's driver for a Spring application. Name the class in {@code
 * META-INF/services/dev.lifecycle.test.ChatDriverFactory}.
 */
public interface ChatDriverFactory {

    /**
     * Starts a driver, if the platform's adapter is on the class path and the application uses it. It is called before the
     * application has any bean, and again if it has given nothing and further properties may have been added.
     *
     * @param properties gives the value of one of the application's properties
     */
    Optional<ChatDriver> start(Function<String, @Nullable String> properties);
}

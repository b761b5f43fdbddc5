package dev.lifecycle.bus.internal;

import java.time.Duration;

/** The defaults of the bus's builder and of its Spring properties. */
public final class BusDefaults {

    public static final int QUEUE_CAPACITY = 10_000;
    public static final int MAX_THREADS = 32;

    /** Without Spring, which derives it from its own timeout for a shutdown phase. */
    public static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(24);

    /** The attempts of a durable event, and the waits between them. */
    public static final int ATTEMPTS = 10;

    public static final Duration RETRY_DELAY = Duration.ofSeconds(1);
    public static final Duration MAX_RETRY_DELAY = Duration.ofMinutes(5);

    private BusDefaults() {}

    /** Returns the value of that setting, and refuses one below 1. */
    public static int positive(String name, int value) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " must be at least 1, but is " + value + ".");
        }
        return value;
    }
}

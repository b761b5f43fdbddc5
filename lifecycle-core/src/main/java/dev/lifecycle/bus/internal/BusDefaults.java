package dev.lifecycle.bus.internal;

import java.time.Duration;

/** The defaults of the bus's builder and of its Spring properties. */
public final class BusDefaults {

    public static final int QUEUE_CAPACITY = 10_000;
    public static final int MAX_THREADS = 32;

    /** Without Spring, which derives it from its own timeout for a shutdown phase. */
    public static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(24);

    private BusDefaults() {}
}

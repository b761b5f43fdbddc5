package dev.lifecycle.bus.internal;

import java.util.function.LongSupplier;

/** Follows a bus for the sake of meters. It is called under the bus's locks, so it must be quick and not use the bus. */
public interface BusMonitor {

    /** A handler was registered on that name. */
    HandlerMonitor handlerAdded(String event, String owner);

    /** Events are counted under a new name from now on. The number of names is bounded. */
    void counterAdded(String event, LongSupplier count);

    /** A handler of that owner failed on an event of that name. */
    void handlerFailed(String event, String owner);

    /** Whether to report how long each call takes, which costs more than the dispatch itself. */
    boolean timesHandlers();

    /** Follows one handler. */
    interface HandlerMonitor {

        /** The handler's work ended after that many nanoseconds. Called with no lock. */
        void ran(long nanos);

        /** The handler was removed. */
        void removed();
    }
}

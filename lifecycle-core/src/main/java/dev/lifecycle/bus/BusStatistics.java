package dev.lifecycle.bus;

import java.util.List;
import java.util.Map;

/** What a bus has done and is doing. Thread-safe. */
public interface BusStatistics {

    /** The name under which events are counted once there are too many names. */
    String OTHER = "other";

    /** Events that were fired and have not begun to run, with those whose caller waits for room. */
    int queuedEvents();

    /** Spawned tasks that have not ended. */
    int runningTasks();

    /** Failures of handlers that were reported. */
    long failures();

    /** Triggered events by name: the first 500 names and the observed hooks, and the rest as {@link #OTHER}. */
    Map<String, Long> eventCounts();

    /** The registered handlers by name, then with the higher priority first, then by owner. */
    List<HandlerInfo> handlers();
}

package dev.lifecycle.events.internal;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is stored beside an event's JSON.
 *
 * @param id of the event, the same for each of its handlers
 * @param event its name
 * @param type the name of its class, or null if it has no payload
 * @param handler the id of the one handler that this entry is for; null in a schedule
 * @param failures the attempts that have counted
 * @param notBefore when the next attempt is due, in milliseconds since 1970
 * @param repeat whether the handler may have run before the entry was staged again
 * @param cron set in a recurring schedule
 */
record EventHeader(
        String id,
        String event,
        @Nullable String type,
        @Nullable String handler,
        int failures,
        long notBefore,
        boolean repeat,
        Map<String, String> trace,
        @Nullable Cron cron) {

    /**
     * What makes a schedule recur.
     *
     * @param schedule its id
     * @param version differs between schedules that differ in expression, zone or event
     */
    record Cron(String schedule, String version, String expression, String zone) {}

    /** That of a new event. */
    static EventHeader of(String event, @Nullable String type, Map<String, String> trace, @Nullable Cron cron) {
        return new EventHeader(UUID.randomUUID().toString(), event, type, null, 0, 0, false, trace, cron);
    }

    EventHeader forHandler(String handlerId, String eventName) {
        return new EventHeader(id, eventName, type, handlerId, 0, 0, false, trace, null);
    }

    EventHeader postponed(int newFailures, long untilMillis, boolean mayHaveRun) {
        return new EventHeader(id, event, type, handler, newFailures, untilMillis, repeat || mayHaveRun, trace, cron);
    }
}

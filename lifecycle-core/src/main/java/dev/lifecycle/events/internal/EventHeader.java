package dev.lifecycle.events.internal;

import dev.lifecycle.internal.Baggage;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is stored beside an event's JSON.
 *
 * @param event its name
 * @param type the name of its class, or null if it has no payload
 * @param handler the id of the one handler that this entry is for; null in a schedule
 * @param failures the attempts that have counted
 * @param notBefore when the next attempt is due, in milliseconds since 1970
 * @param repeat whether the handler may have run before the entry was staged again
 * @param baggage the publisher's {@link Baggage}, which the handler gets
 * @param cron set in a recurring schedule
 */
record EventHeader(
        String event,
        @Nullable String type,
        @Nullable String handler,
        int failures,
        long notBefore,
        boolean repeat,
        Map<String, String> trace,
        Map<String, String> baggage,
        @Nullable Cron cron) {

    /**
     * What makes a schedule recur.
     *
     * @param schedule its id
     * @param version differs between schedules that differ in expression, zone or event
     */
    record Cron(String schedule, String version, String expression, String zone) {}

    /** The stored form leaves out a map that is empty. */
    EventHeader {
        trace = Objects.requireNonNullElse(trace, Map.of());
        baggage = Objects.requireNonNullElse(baggage, Map.of());
    }

    /** That of an event that this thread publishes or schedules. */
    static EventHeader of(String event, @Nullable String type, Map<String, String> trace, @Nullable Cron cron) {
        return new EventHeader(event, type, null, 0, 0, false, trace, Baggage.current(), cron);
    }

    /** Whether its names are all that it has. */
    boolean isUsual() {
        return failures == 0 && notBefore == 0 && !repeat && trace.isEmpty() && baggage.isEmpty() && cron == null;
    }

    EventHeader forHandler(String handlerId, String eventName) {
        return new EventHeader(eventName, type, handlerId, 0, 0, false, trace, baggage, null);
    }

    EventHeader withoutBaggage() {
        return new EventHeader(event, type, handler, failures, notBefore, repeat, trace, Map.of(), cron);
    }

    EventHeader forNextRun() {
        return new EventHeader(event, type, null, 0, 0, false, Map.of(), baggage, cron);
    }

    EventHeader postponed(int newFailures, long untilMillis, boolean mayHaveRun) {
        return new EventHeader(
                event, type, handler, newFailures, untilMillis, repeat || mayHaveRun, trace, baggage, cron);
    }
}

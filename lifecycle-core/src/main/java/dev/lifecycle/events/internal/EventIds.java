package dev.lifecycle.events.internal;

import dev.lifecycle.time.LifecycleClock;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** The ids of events, and of the entries that store them. An entry's id begins with its event's. */
final class EventIds {

    private static final char BEFORE_HANDLER = ':';

    private EventIds() {}

    /** A UUID of version 7. An id is no secret, and {@link UUID#randomUUID} has all publishers share one lock. */
    static String next(LifecycleClock clock) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        long timeAndVersion = clock.millis() << 16 | 0x7000 | random.nextInt(0x1000);
        return new UUID(timeAndVersion, Long.MIN_VALUE | random.nextLong() >>> 2).toString();
    }

    /** The id of the entry that takes the event to that handler. */
    static String ofEntry(String eventId, String handlerId) {
        return eventId + BEFORE_HANDLER + handlerId;
    }

    /** The id of the event in an entry, which is the same for each of its handlers. */
    static String ofEventIn(String entryId) {
        int end = entryId.indexOf(BEFORE_HANDLER);
        return end < 0 ? entryId : entryId.substring(0, end);
    }
}

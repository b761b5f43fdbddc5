package dev.lifecycle.events.internal;

import dev.lifecycle.events.CronParser;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * The moments that a cron expression names in a time zone. When the clocks change, a run at a time of day happens once:
 * at the end of a skipped hour, or in the first of two repeated ones. Runs that happen in every hour keep their rhythm.
 */
record CronSchedule(CronParser.Times times, ZoneId zone) {

    /** The first moment after that one, or null. */
    @Nullable
    Instant next(Instant after) {
        Instant next = nextInFirstPass(after);
        ZoneOffsetTransition change = zone.getRules().previousTransition(after.plusNanos(1));
        Instant repeated = change == null ? null : nextInSecondPass(change, after);
        if (repeated == null) {
            change = zone.getRules().nextTransition(after);
            repeated = change == null ? null : nextInSecondPass(change, after);
        }
        return repeated != null && (next == null || repeated.isBefore(next)) ? repeated : next;
    }

    private @Nullable Instant nextInFirstPass(Instant after) {
        for (LocalDateTime time = times.next(LocalDateTime.ofInstant(after, zone));
                time != null;
                time = times.next(time)) {
            ZoneOffsetTransition change = zone.getRules().getTransition(time);
            boolean skipped = change != null && change.isGap();
            Instant moment = change != null && skipped
                    ? change.getInstant()
                    : time.atZone(zone).toInstant();
            if (moment.isAfter(after) && !(skipped && isHourly(time))) {
                return moment;
            }
        }
        return null;
    }

    private @Nullable Instant nextInSecondPass(ZoneOffsetTransition change, Instant after) {
        if (!change.isOverlap()) {
            return null;
        }
        Instant from = after.isBefore(change.getInstant()) ? change.getInstant().minusSeconds(1) : after;
        LocalDateTime time = times.next(LocalDateTime.ofInstant(from, change.getOffsetAfter()));
        return time != null && time.isBefore(change.getDateTimeBefore()) && isHourly(time)
                ? time.toInstant(change.getOffsetAfter())
                : null;
    }

    private boolean isHourly(LocalDateTime time) {
        return names(time.minusHours(1)) && names(time.plusHours(1));
    }

    private boolean names(LocalDateTime time) {
        return time.equals(times.next(time.minusSeconds(1)));
    }
}

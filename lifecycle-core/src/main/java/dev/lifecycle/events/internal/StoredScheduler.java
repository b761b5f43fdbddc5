package dev.lifecycle.events.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lifecycle.events.CronParser;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.internal.Permits;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each schedule as a named entry that is staged for its due time, so the heap holds none that is not due.
 *
 * <p>While a run of a recurring schedule is being handled, that entry is out of a cancellation's reach. So such a
 * schedule has a second entry, its definition, which is never due. A run has effects only while its definition stands.
 */
final class StoredScheduler implements EventScheduler {

    /** The name of the queue of schedules. */
    static final String QUEUE = "schedules";

    private static final String DEFINITIONS = "cron-definitions";
    private static final int LONGEST_ID = 200;
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    /** So that events which are overdue together reach their handlers in the order of their due times. */
    final Permits oneAtATime = new Permits(1);

    private final EventParts parts;
    private final @Nullable CronParser parser;
    private final Supplier<@Nullable CallerTransaction> transactions;

    StoredScheduler(EventParts parts, @Nullable CronParser parser, Supplier<@Nullable CallerTransaction> transactions) {
        this.parts = parts;
        this.parser = parser;
        this.transactions = transactions;
    }

    @Override
    public void schedule(String id, Instant when, Object event) {
        requireUsable(id);
        if (when.isAfter(LATEST)) {
            throw new IllegalArgumentException("A schedule cannot be due after the year 9999, as at " + when + ".");
        }
        Class<?> type = schedulableTypeOf(event);
        var header =
                EventHeader.of(parts.nameOf(event), type.getName(), parts.bus().currentTrace(), null);
        StagingChange run = run(id, when, header, parts.codec().write(event, type));
        parts.stage(List.of(new StagingChange.Remove(DEFINITIONS, id), run), transactions.get());
    }

    @Override
    public void schedule(String id, Duration delay, Object event) {
        Instant now = parts.clock().instant();
        if (delay.compareTo(Duration.between(now, LATEST)) > 0) {
            throw new IllegalArgumentException("A schedule cannot be due after the year 9999, as in " + delay + ".");
        }
        schedule(id, delay.isNegative() ? now : now.plus(delay), event);
    }

    @Override
    public void schedule(String id, String cron, ZoneId zone, Object event) {
        requireUsable(id);
        Class<?> type = schedulableTypeOf(event);
        byte[] body = parts.codec().write(event, type);
        String definition = String.join("\n", cron, zone.getId(), type.getName(), new String(body, UTF_8));
        String version = UUID.nameUUIDFromBytes(definition.getBytes(UTF_8)).toString();
        // No trace: every later run would join the one of this call.
        var header = EventHeader.of(
                parts.nameOf(event), type.getName(), Map.of(), new EventHeader.Cron(id, version, cron, zone.getId()));
        List<StagingChange> firstRun = nextRun(header, body);
        if (firstRun.isEmpty()) {
            throw new IllegalArgumentException("The cron expression '" + cron + "' names no time in the future.");
        }
        var define = new StagingChange.Put(
                DEFINITIONS, version, null, new byte[0], StagingChange.Priority.NORMAL, Long.MAX_VALUE, id);
        // The same definition keeps its next run, which may be one that was missed.
        parts.stage(
                List.of(new StagingChange.Conditional(
                        DEFINITIONS, id, version, false, List.of(define, firstRun.get(0)))),
                transactions.get());
    }

    @Override
    public void cancel(String id) {
        requireUsable(id);
        parts.stage(
                List.of(new StagingChange.Remove(DEFINITIONS, id), new StagingChange.Remove(QUEUE, id)),
                transactions.get());
    }

    boolean readsCron() {
        return parser != null;
    }

    /** The entry for the schedule's first run after now, if it recurs and has one. */
    List<StagingChange> nextRun(EventHeader header, byte[] body) {
        EventHeader.Cron cron = header.cron();
        if (cron == null) {
            return List.of();
        }
        if (parser == null) {
            throw new IllegalStateException("A cron schedule needs a parser. Set one with EventOptions.cronParser.");
        }
        Instant next = new CronSchedule(parser.parse(cron.expression()), ZoneId.of(cron.zone()))
                .next(parts.clock().instant());
        return next == null ? List.of() : List.of(run(cron.schedule(), next, header.forNextRun(), body));
    }

    /** The changes, made to depend on the definition if the schedule recurs. */
    static List<StagingChange> unlessCancelled(EventHeader header, List<StagingChange> changes) {
        EventHeader.Cron cron = header.cron();
        return cron == null
                ? changes
                : List.of(new StagingChange.Conditional(DEFINITIONS, cron.schedule(), cron.version(), true, changes));
    }

    /** What ends the recurring schedule of which this is a run; nothing for any other. */
    static List<StagingChange> endOf(EventHeader header) {
        EventHeader.Cron cron = header.cron();
        return cron == null
                ? List.of()
                : unlessCancelled(header, List.of(new StagingChange.Remove(DEFINITIONS, cron.schedule())));
    }

    private StagingChange run(String id, Instant when, EventHeader header, byte[] body) {
        // Rounded up, so that it is never early.
        long due = when.isAfter(Instant.EPOCH) ? when.plusNanos(999_999).toEpochMilli() : 1;
        return new StagingChange.Put(
                QUEUE,
                EventIds.next(parts.clock()),
                null,
                parts.codec().join(header, body),
                StagingChange.Priority.NORMAL,
                due,
                id);
    }

    private Class<?> schedulableTypeOf(Object event) {
        Class<?> type = parts.handlers().storableTypeOf(event);
        parts.handlers().requireReliable(type, parts.nameOf(event));
        return type;
    }

    private void requireUsable(String id) {
        parts.bus().requireVisibleTransaction(id);
        if (id.isEmpty() || id.length() > LONGEST_ID) {
            throw new IllegalArgumentException(
                    "A schedule's id must have 1 to %d characters, not %d.".formatted(LONGEST_ID, id.length()));
        }
    }
}

package dev.lifecycle.queue.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lifecycle.internal.Futures;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes lanes out of memory while their first entries wait, so that any number can wait without shutting out the others. The
 * entries keep their places in the store. An alarm is staged for each such lane, and its admission has the lane loaded again.
 * Used by the queue's thread, but for {@link #rest}.
 */
final class RestingLanes {

    private static final String ALARM = "alarm:";

    private record Rest(Job first, long untilMillis, CompletableFuture<Void> inMemory) {}

    private final List<Rest> leaving = new ArrayList<>();
    private final QueueParts<?> parts;
    private final PendingWrites<?> writes;
    private final Window<Job> window;
    private final Lanes lanes;
    private final Admission admission;

    RestingLanes(QueueParts<?> parts, PendingWrites<?> writes, Window<Job> window, Lanes lanes, Admission admission) {
        this.parts = parts;
        this.writes = writes;
        this.window = window;
        this.lanes = lanes;
        this.admission = admission;
    }

    /** As {@link DurableQueue#rest}. Thread-safe. */
    void rest(Job first, long untilMillis, CompletableFuture<Void> inMemory) {
        var rest = new Rest(first, untilMillis, inMemory);
        writes.request(store -> leaving.add(rest)).whenComplete((added, refusal) -> {
            if (refusal != null) {
                waitInMemory(rest);
            }
        });
    }

    /** Stages the alarms in one commit, and then lets their lanes go. */
    void flush(QueueStore store) {
        if (leaving.isEmpty()) {
            return;
        }
        List<Rest> ready = new ArrayList<>();
        QueueChanges changes = QueueChanges.none();
        for (Rest rest : leaving) {
            Job first = rest.first();
            // After an outage its entry may be gone, and no alarm would be written.
            if (first.state().isWaiting() && window.leadsItsLane(first) && !first.hasMetStorageOutage()) {
                ready.add(rest);
                changes.effects().put(first.row().position(), List.of(alarmOf(store, rest)));
            } else {
                waitInMemory(rest);
            }
        }
        leaving.clear();
        Set<Rest> discarded;
        try {
            store.write(changes);
            // An entry that an operator has discarded gets no alarm, so its lane must stay.
            discarded = ready.stream()
                    .filter(rest -> !store.contains(rest.first().row().position()))
                    .collect(Collectors.toSet());
        } catch (RuntimeException | Error unwritten) {
            ready.forEach(this::waitInMemory);
            throw unwritten;
        }
        for (Rest rest : ready) {
            if (discarded.contains(rest)) {
                rest.first().cancel();
                continue;
            }
            window.evict(laneOf(rest));
            lanes.abandonIfBackingOff(rest.first());
            admission.notice(StagingChange.Priority.NORMAL, rest.untilMillis());
        }
    }

    /** The job of an entry that is an alarm; null for any other. */
    @Nullable
    Job alarmIn(StoredEntry row) {
        return row.lane() == null && row.id().startsWith(ALARM) ? new Alarm(row) : null;
    }

    /** It is named after its lane, so that it replaces the one that an earlier holder of the lock has left. */
    private static StagingChange alarmOf(QueueStore store, Rest rest) {
        String lane = laneOf(rest);
        return new StagingChange.Put(
                store.name(),
                ALARM + UUID.randomUUID(),
                null,
                lane.getBytes(UTF_8),
                StagingChange.Priority.NORMAL,
                rest.untilMillis(),
                ALARM + lane);
    }

    private static String laneOf(Rest rest) {
        return requireNonNull(rest.first().row().lane());
    }

    private void waitInMemory(Rest rest) {
        QueueThreads threads = parts.threads();
        CompletableFuture<Void> due = threads.after(
                Duration.ofMillis(rest.untilMillis() - threads.clock().millis()));
        Futures.relay(due, Futures.cancelling(rest.inMemory(), due));
    }

    private final class Alarm extends Job {

        Alarm(StoredEntry row) {
            super(row, false);
        }

        @Override
        protected void loaded() {
            window.reload(new String(row().payload(), UTF_8));
        }

        @Override
        protected void run() {
            finish(Ending.DONE);
        }

        @Override
        public String toString() {
            return "an alarm of " + parts.name();
        }
    }
}

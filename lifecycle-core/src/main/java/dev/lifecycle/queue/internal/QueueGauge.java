package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.QueueState;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows other threads the state and the size of a queue, and logs changes of state. Only the queue's thread writes to it. */
final class QueueGauge {

    private static final Logger log = LoggerFactory.getLogger(DurableQueue.class);

    private record Level(QueueState state, long stored, int inMemory, long oldestArrivalMillis, boolean exhausted) {}

    private final QueueParts<?> parts;
    private final Window<Job> window;
    private volatile Level level = new Level(QueueState.CLOSED, 0, 0, 0, false);
    private volatile long lastLoadAt;

    QueueGauge(QueueParts<?> parts, Window<Job> window) {
        this.parts = parts;
        this.window = window;
    }

    QueueState state() {
        return level.state();
    }

    /** Reads the store's and the window's sizes anew. */
    void update(QueueState state) {
        logChange(level.state(), state);
        level = new Level(
                state,
                parts.store().size(),
                window.positions().size(),
                window.oldestArrivalMillis(),
                window.isExhausted());
    }

    void close() {
        level = new Level(QueueState.CLOSED, parts.store().size(), 0, 0, false);
    }

    /** Notes that an ordinary entry has entered memory, so the queue is not stalled. */
    void noteLoad() {
        lastLoadAt = parts.threads().clock().nanos();
    }

    QueueStatus status() {
        Level last = level;
        LifecycleClock clock = parts.threads().clock();
        long age = last.oldestArrivalMillis() == 0 ? 0 : Math.max(0, clock.millis() - last.oldestArrivalMillis());
        boolean stalled = last.state() == QueueState.ACTIVE
                && (parts.threads().areAllBlockedFor(Watchdog.SLOW)
                        || (last.exhausted() && clock.nanos() - lastLoadAt > Watchdog.SLOW.toNanos()));
        return new QueueStatus(
                stalled ? QueueState.STALLED : last.state(), last.stored(), last.inMemory(), Duration.ofMillis(age));
    }

    private void logChange(QueueState before, QueueState now) {
        if (now == before) {
            return;
        }
        long size = parts.store().size();
        if (now == QueueState.STANDING_BY) {
            log.info("Another process holds {}; standing by", parts.name());
        } else if (before == QueueState.STANDING_BY && now != QueueState.UNREACHABLE) {
            log.info("Took over {}, with {} entries in it", parts.name(), size);
        } else if (now == QueueState.FULL) {
            log.warn("Intake pauses, as {} is full with {} entries", parts.name(), size);
        }
    }
}

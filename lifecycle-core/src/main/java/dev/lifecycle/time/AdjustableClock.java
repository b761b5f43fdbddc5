package dev.lifecycle.time;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A clock for tests. It runs like the machine's, and can be moved ahead. Thread-safe. */
public final class AdjustableClock implements LifecycleClock {

    private final AtomicLong aheadNanos = new AtomicLong();
    private final Set<Wait> waits = ConcurrentHashMap.newKeySet();

    /**
     * Moves the clock ahead, and starts what has thereby become due. It does not wait for that to end.
     *
     * @throws IllegalArgumentException if the time is negative
     */
    public void advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("The clock cannot go back, as by " + time);
        }
        aheadNanos.addAndGet(time.toNanos());
        waits.forEach(Wait::setTimer);
    }

    @Override
    public long millis() {
        return System.currentTimeMillis() + TimeUnit.NANOSECONDS.toMillis(aheadNanos.get());
    }

    @Override
    public long nanos() {
        return System.nanoTime() + aheadNanos.get();
    }

    @Override
    public Future<?> schedule(ScheduledExecutorService timer, Duration delay, Runnable task) {
        var wait = new Wait(timer, delay, task);
        waits.add(wait);
        wait.setTimer();
        return wait.ended;
    }

    private final class Wait {

        final CompletableFuture<Void> ended = new CompletableFuture<>();

        private final long began = nanos();
        private final ScheduledExecutorService timer;
        private final long delayNanos;
        private final Runnable task;
        private @Nullable Future<?> scheduled;

        Wait(ScheduledExecutorService timer, Duration delay, Runnable task) {
            this.timer = timer;
            this.delayNanos = TimeUnit.NANOSECONDS.convert(delay);
            this.task = task;
            ended.whenComplete((nothing, cancelled) -> {
                waits.remove(this);
                clearTimer();
            });
        }

        synchronized void setTimer() {
            clearTimer();
            if (timer.isShutdown()) {
                ended.cancel(false);
            } else if (!ended.isDone()) {
                scheduled = timer.schedule(this::fire, delayNanos - (nanos() - began), TimeUnit.NANOSECONDS);
            }
        }

        private synchronized void clearTimer() {
            if (scheduled != null) {
                scheduled.cancel(false);
            }
        }

        private void fire() {
            if (ended.complete(null)) {
                task.run();
            }
        }
    }
}

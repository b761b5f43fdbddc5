package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.bot.Runner;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.internal.QueueThreads;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a bot's runners and awaits them. */
final class Runners {

    private static final Logger log = LoggerFactory.getLogger(Runners.class);
    private static final Duration SLOW_START = Duration.ofSeconds(2);

    private final Map<CompletableFuture<Void>, Runner> started = new ConcurrentHashMap<>();
    private final QueueThreads workers;
    private final LifecycleClock clock;
    private final DefaultStopSignal stop;
    private final Account first;
    private final QueueStorage locks;

    Runners(QueueThreads workers, LifecycleClock clock, DefaultStopSignal stop, Account first, QueueStorage locks) {
        this.locks = locks;
        this.first = first;
        this.workers = workers;
        this.clock = clock;
        this.stop = stop;
    }

    void start(Runner runner) {
        Duration interval = runner.interval().orElse(null);
        if (runner.isOnOneNode() && (interval == null || first.inbox().isEmpty())) {
            log.warn(
                    "Skipped runner {}: to run on one node it must repeat, in a bot that receives updates",
                    runner.name());
        } else if (interval == null && !runner.isAsync()) {
            runNow(runner);
        } else if (interval == null) {
            started.put(workers.spawn("runner", () -> runAndLog(runner)), runner);
        } else if (!runner.isAsync()) {
            log.warn(
                    "Skipped runner {}: a repeating runner must be asynchronous, or start-up would never end",
                    runner.name());
        } else if (interval.isZero() || interval.isNegative()) {
            log.warn("Skipped runner {}: a repeating runner needs an interval", runner.name());
        } else {
            CompletableFuture<?> firstRun = afterOrAtStop(interval);
            long namesakes = started.values().stream()
                    .filter(other -> other.name().equals(runner.name()))
                    .count();
            String lockName = "runner:" + Inbox.accountOf(first.adapter) + ":" + runner.name() + ":" + namesakes;
            started.put(workers.spawn("runner", () -> repeat(runner, lockName, interval, firstRun)), runner);
        }
    }

    /** Waits for the runners, then names and interrupts those that are left. Tells whether all had ended. */
    boolean await(Deadline deadline) {
        boolean allEnded = true;
        for (var entry : started.entrySet()) {
            if (!deadline.await(entry.getKey())) {
                log.warn(
                        "The drain's deadline has passed with runner {} still running",
                        entry.getValue().name());
                entry.getKey().cancel(true);
                allEnded = false;
            }
        }
        return allEnded;
    }

    private void runNow(Runner runner) {
        Runnable warn = () -> log.warn(
                "Runner {} has blocked start-up for {} s; consider making it asynchronous",
                runner.name(),
                SLOW_START.toSeconds());
        Future<?> warning = workers.timer().schedule(warn, SLOW_START.toSeconds(), TimeUnit.SECONDS);
        try {
            runner.task().run(stop);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (Exception failure) {
            throw new IllegalStateException("Runner " + runner.name() + " failed, so the bot does not start", failure);
        } finally {
            warning.cancel(false);
        }
    }

    /** Each interval counts from the start of a run, so a run that takes longer is followed by the next at once. */
    private void repeat(Runner runner, String lockName, Duration interval, CompletableFuture<?> firstRun) {
        firstRun.join();
        while (!stop.isRequested()) {
            CompletableFuture<?> nextRun = afterOrAtStop(interval);
            if (!runner.isOnOneNode()) {
                runAndLog(runner);
            } else if (first.inbox().filter(UpdatePipeline::holdsLock).isPresent()) {
                runUnderLock(runner, lockName);
            }
            // A task that left its thread interrupted would otherwise fail its next run.
            Thread.interrupted();
            nextRun.join();
        }
    }

    /** The account's lock can move to another node during a run, so each run also holds a lock of its own. */
    private void runUnderLock(Runner runner, String lockName) {
        try (QueueStore lock = locks.queue(lockName)) {
            if (lock.tryLock()) {
                runAndLog(runner);
            } else {
                log.debug("Skipped a run of runner {}, which is still running on another node", runner.name());
            }
        } catch (RuntimeException unlocked) {
            log.warn("Skipped a run of runner {}, as its lock cannot be taken: {}", runner.name(), unlocked.toString());
        }
    }

    private CompletableFuture<?> afterOrAtStop(Duration delay) {
        var due = new CompletableFuture<Void>();
        Future<?> timer = clock.schedule(workers.timer(), delay, () -> due.complete(null));
        return stop.or(due).thenRun(() -> timer.cancel(false));
    }

    private void runAndLog(Runner runner) {
        try {
            runner.task().run(stop);
        } catch (Exception | Error failure) {
            if (!(failure instanceof InterruptedException && stop.isRequested())) {
                log.error("Runner {} failed", runner.name(), failure);
            }
        }
    }
}

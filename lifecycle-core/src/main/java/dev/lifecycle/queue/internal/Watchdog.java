package dev.lifecycle.queue.internal;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names slow jobs in the log, ends those past the timeout, and frees the lane of one that will not end. */
final class Watchdog implements Runnable {

    static final Duration INTERVAL = Duration.ofMillis(250);
    static final Duration SLOW = Duration.ofSeconds(30);

    private static final Logger log = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration GRACE_AFTER_INTERRUPT = Duration.ofSeconds(2);

    private final Collection<Job> started;
    private final @Nullable Duration timeout;
    private final Executor callbacks;

    Watchdog(Collection<Job> started, @Nullable Duration timeout, Executor callbacks) {
        this.started = started;
        this.timeout = timeout;
        this.callbacks = callbacks;
    }

    @Override
    public void run() {
        try {
            inspect(System.nanoTime());
        } catch (RuntimeException | Error failure) {
            // A repeating task that throws is never run again.
            log.error("Could not inspect the running handlers", failure);
        }
    }

    void inspect(long now) {
        for (Job job : started) {
            if (job.state().isRunning()) {
                inspect(job, now);
            }
        }
    }

    private void inspect(Job job, long now) {
        Interruption interruption = job.interruption();
        Duration elapsed = Duration.ofNanos(now - job.machine.sinceNanos());
        if (interruption == null) {
            if (elapsed.compareTo(SLOW) > 0 && !job.namedAsSlow) {
                job.namedAsSlow = true;
                log.warn("Still running after {} s, and holding up what waits behind it: {}", SLOW.toSeconds(), job);
            }
            if (timeout != null && elapsed.compareTo(timeout) > 0 && job.machine.interrupt(Interruption.TIMED_OUT)) {
                job.runInterruptionAction(callbacks);
            }
        } else if (elapsed.compareTo(GRACE_AFTER_INTERRUPT) > 0) {
            log.warn("The handler ignores its interrupt, so what waits behind it goes on without it: {}", job);
            if (interruption == Interruption.CANCELLED) {
                job.finish(Ending.CANCELLED);
            } else {
                job.fail(job.timeout(null));
            }
        }
    }
}

package dev.lifecycle.queue.internal;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names slow jobs and their slow calls, ends those past the timeout, and frees the lane of one that will not end. */
final class Watchdog implements Runnable {

    static final Duration INTERVAL = Duration.ofMillis(250);
    static final Duration SLOW = Duration.ofSeconds(30);

    private static final Logger log = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration GRACE_AFTER_INTERRUPT = Duration.ofSeconds(2);

    private final Collection<Job> started;
    private final Collection<TimedCall> calls;
    private final @Nullable Duration timeout;
    private final Executor callbacks;
    private volatile List<String> slow = List.of();

    Watchdog(Collection<Job> started, Collection<TimedCall> calls, @Nullable Duration timeout, Executor callbacks) {
        this.started = started;
        this.calls = calls;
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

    /** The names of what had been running for longer than {@link #SLOW} at the last inspection. */
    List<String> slow() {
        return slow;
    }

    void inspect(long now) {
        Set<String> names = new TreeSet<>();
        for (Job job : started) {
            if (job.state().isRunning()) {
                inspect(job, now);
                if (job.namedAsSlow && now - job.machine.sinceNanos() > SLOW.toNanos()) {
                    names.add(Objects.toString(job.handlerName(), "a handler"));
                }
            }
        }
        for (TimedCall call : calls) {
            inspect(call, now);
            if (call.namedAsSlow) {
                names.add(call.name);
            }
        }
        slow = List.copyOf(names);
    }

    private void inspect(TimedCall call, long now) {
        Duration elapsed = Duration.ofNanos(now - call.beganNanos);
        if (elapsed.compareTo(SLOW) > 0 && !call.namedAsSlow) {
            call.namedAsSlow = true;
            logSlow(call);
        }
        if (timeout == null || elapsed.compareTo(timeout) <= 0 || call.givenUp) {
            return;
        }
        if (call.interrupt(now) > GRACE_AFTER_INTERRUPT.toNanos() && call.job.machine.timeOutSettling()) {
            call.givenUp = true;
            if (call.job.interruption() == Interruption.CANCELLED) {
                call.job.finish(Ending.CANCELLED);
            } else {
                call.job.fail(call.job.timeoutOf(call));
            }
        }
    }

    private static void logSlow(Object running) {
        log.warn("Still running after {} s, and holding up what waits behind it: {}", SLOW.toSeconds(), running);
    }

    private void inspect(Job job, long now) {
        Interruption interruption = job.interruption();
        Duration elapsed = Duration.ofNanos(now - job.machine.sinceNanos());
        if (interruption == null) {
            if (elapsed.compareTo(SLOW) > 0 && !job.namedAsSlow) {
                job.namedAsSlow = true;
                logSlow(job);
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

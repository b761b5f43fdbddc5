package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.internal.Delivery.Interruption;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names slow handlers in the log, ends those past the timeout, and frees the chat of one that will not end. */
final class Watchdog implements Runnable {

    static final Duration INTERVAL = Duration.ofMillis(250);

    private static final Logger log = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration SLOW = Duration.ofSeconds(30);
    private static final Duration GRACE_AFTER_INTERRUPT = Duration.ofSeconds(2);

    private final Collection<Delivery> running;
    private final @Nullable Duration timeout;
    private final Executor callbacks;

    Watchdog(Collection<Delivery> running, @Nullable Duration timeout, Executor callbacks) {
        this.running = running;
        this.timeout = timeout;
        this.callbacks = callbacks;
    }

    @Override
    public void run() {
        inspect(System.nanoTime());
    }

    void inspect(long now) {
        for (Delivery delivery : running) {
            if (delivery.handler() != null) {
                inspect(delivery, now);
            }
        }
    }

    private void inspect(Delivery delivery, long now) {
        long runningFor = now - delivery.handlerStartedAt;
        if (runningFor > SLOW.toNanos() && !delivery.namedAsSlow) {
            delivery.namedAsSlow = true;
            log.warn("Still running after {} s, and holding up its chat: {}", SLOW.toSeconds(), delivery);
        }
        Interruption interruption = delivery.interruption();
        if (interruption == null) {
            if (timeout != null && runningFor > timeout.toNanos()) {
                delivery.interrupt(Interruption.TIMED_OUT, callbacks);
            }
        } else if (interruption != Interruption.ABANDONED
                && now - delivery.interruptedAt > GRACE_AFTER_INTERRUPT.toNanos()) {
            log.warn("The handler ignores its interrupt, so its chat goes on without it: {}", delivery);
            if (interruption == Interruption.CANCELLED) {
                delivery.finish(Outcome.CANCELLED);
            } else {
                delivery.fail(Delivery.timeout(null));
            }
        }
    }
}

package dev.lifecycle.spring.config;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.ConfigUpdated;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.internal.Threads;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Applies edits of the watched file. It reads the file again and again, which unlike a watch on its directory also
 * sees through swapped links and works on network and container mounts. With no file it has no thread.
 */
final class Watcher implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(Watcher.class);

    private final @Nullable WatchedFile file;
    private final Duration interval;
    private final LifecycleBus bus;
    private final Bindings bindings;

    @GuardedBy("this")
    private @Nullable ScheduledExecutorService polling;

    Watcher(@Nullable WatchedFile file, Duration interval, LifecycleBus bus, Bindings bindings) {
        this.bindings = bindings;
        this.file = file;
        this.interval = interval;
        this.bus = bus;
    }

    @Override
    public synchronized void start() {
        if (file != null && polling == null) {
            polling = Executors.newSingleThreadScheduledExecutor(Threads.named("config"));
            polling.scheduleWithFixedDelay(new Poll(file), 0, interval.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public synchronized void stop() {
        if (polling != null) {
            polling.shutdown();
            polling = null;
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return polling != null;
    }

    /** The file's text, or why there is none. */
    private record Reading(String text, @Nullable String problem) {}

    private final class Poll implements Runnable {
        private final WatchedFile watched;
        private @Nullable Reading previous;
        private @Nullable Reading dealtWith;
        private boolean broken;

        Poll(WatchedFile watched) {
            this.watched = watched;
        }

        /** Acts once on each state that lasts for two reads: a shorter one is a save in progress. */
        @Override
        public void run() {
            Reading now = read();
            boolean settled = now.equals(previous);
            previous = now;
            if (settled && !now.equals(dealtWith)) {
                dealtWith = now;
                if (now.problem() == null) {
                    apply(now.text());
                } else {
                    refuse(now.problem());
                }
            }
        }

        private Reading read() {
            try {
                return new Reading(watched.read(), null);
            } catch (BadFileException bad) {
                return new Reading("", bad.getMessage());
            }
        }

        private void apply(String text) {
            Values before;
            try {
                before = watched.update(text, bindings);
            } catch (BadFileException | InvalidValuesException bad) {
                refuse(bad.getMessage());
                return;
            }
            Values after = watched.values;
            boolean changed = !after.sameAs(before);
            if (changed || broken) {
                log.info(changed ? "Applied the edit of {}" : "{} is sound again", watched.path);
            }
            broken = false;
            if (changed && bus.hasHandlers(Hooks.CONFIG_UPDATED)) {
                bus.emitSync(Hooks.CONFIG_UPDATED, new ConfigUpdated(before.masked(), after.masked(), watched.path));
            }
        }

        private void refuse(@Nullable String why) {
            broken = true;
            log.warn("Keeping the last good values of {}: {}", watched.path, why);
        }
    }
}

package dev.lifecycle.database.internal;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.StorageReady;
import dev.lifecycle.hooks.StorageRecovered;
import dev.lifecycle.hooks.StorageUnreachable;
import dev.lifecycle.internal.Backoff;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tries each storage call three times. When all fail it begins a cooldown, in which calls fail fast. It emits the
 * {@code storage} hooks. Thread-safe.
 */
public final class CircuitBreaker {

    /** Named for what its lines are about: most are the storage's location at start-up, where no circuit has broken. */
    private static final Logger log = LoggerFactory.getLogger("dev.lifecycle.storage");

    private static final int ATTEMPTS = 3;
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(1));

    private final String use;
    private final Supplier<String> backend;
    private final Supplier<String> location;
    private final Duration cooldown;
    private final LifecycleBus bus;
    private volatile boolean everReached;
    private volatile @Nullable Outage outage;

    private record Outage(StorageException cause, long beganNanos) {}

    /** Creates the one circuit breaker of a storage. */
    public CircuitBreaker(Supplier<String> backend, Supplier<String> location, Duration cooldown, LifecycleBus bus) {
        this("The bot stores its updates", backend, location, cooldown, bus);
    }

    /**
     * Creates one for another user of a storage than a bot.
     *
     * @param use begins the sentence that tells the log where the data is
     */
    public CircuitBreaker(
            String use, Supplier<String> backend, Supplier<String> location, Duration cooldown, LifecycleBus bus) {
        this.use = use;
        this.backend = backend;
        this.location = location;
        this.cooldown = cooldown;
        this.bus = bus;
    }

    /** Runs a call that does no harm when repeated. Only a {@link StorageException} counts as a failed attempt. */
    public <T> T call(Supplier<T> call) {
        Outage current = outage;
        if (current != null && remainingNanos(current) > 0) {
            throw new StorageException("The storage is unreachable; calls fail fast for " + cooldown, current.cause());
        }
        for (int attempt = 1; ; attempt++) {
            try {
                T result = call.get();
                if (!everReached || current != null) {
                    reached();
                }
                return result;
            } catch (StorageException failure) {
                if (attempt == ATTEMPTS) {
                    beginCooldown(failure);
                    throw failure;
                }
                pause(RETRY.after(attempt), failure);
            }
        }
    }

    /** Why the storage is unreachable, or null if the last call reached it. */
    public @Nullable StorageException failure() {
        Outage current = outage;
        return current == null ? null : current.cause();
    }

    /** How long calls will still fail fast, on the bus's clock, or 0. */
    public long remainingCooldownNanos() {
        Outage current = outage;
        return current == null ? 0 : remainingNanos(current);
    }

    private long remainingNanos(Outage current) {
        long elapsed = bus.clock().nanos() - current.beganNanos();
        return Math.max(0, TimeUnit.NANOSECONDS.convert(cooldown) - elapsed);
    }

    private synchronized void reached() {
        if (!everReached) {
            everReached = true;
            log.info("{} in {}", use, location.get());
            bus.fireWhenRoom(Hooks.STORAGE_READY, new StorageReady(backend.get()));
        }
        if (outage != null) {
            outage = null;
            log.info("The storage is reachable again");
            bus.fireWhenRoom(Hooks.STORAGE_RECOVERED, new StorageRecovered(backend.get()));
        }
    }

    private synchronized void beginCooldown(StorageException failure) {
        if (remainingCooldownNanos() == 0) {
            outage = new Outage(failure, bus.clock().nanos());
            log.error(
                    "The storage is unreachable; trying again in {} s: {}", cooldown.toSeconds(), failure.getMessage());
            bus.fireWhenRoom(Hooks.STORAGE_UNREACHABLE, new StorageUnreachable(backend.get(), failure, cooldown));
        }
    }

    private static void pause(Duration time, StorageException failure) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw failure;
        }
    }
}

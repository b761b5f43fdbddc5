package dev.lifecycle.database.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CircuitBreakerTests {

    private final AdjustableClock clock = new AdjustableClock();

    @AutoClose
    private final LifecycleBus bus = LifecycleBus.builder().clock(clock).build();

    private final CircuitBreaker breaker = new CircuitBreaker(() -> "sqlite", () -> "a file", Duration.ofHours(1), bus);
    private final AtomicInteger attempts = new AtomicInteger();

    private void failWith(RuntimeException failure) {
        assertThatThrownBy(() -> breaker.call(() -> {
                    attempts.incrementAndGet();
                    throw failure;
                }))
                .isSameAs(failure);
    }

    @Test
    void threeFailedAttemptsBeginACooldownThatEndsByTheClock() {
        var outage = new StorageException("down", null);
        failWith(outage);
        assertThat(attempts).hasValue(3);

        clock.advance(Duration.ofMinutes(30));
        assertThatThrownBy(() -> breaker.call(() -> "up")).hasCause(outage);
        assertThat(breaker.remainingCooldownNanos()).isBetween(1L, TimeUnit.MINUTES.toNanos(30));

        clock.advance(Duration.ofMinutes(30));
        assertThat(breaker.call(() -> "up")).isEqualTo("up");
        assertThat(breaker.failure()).isNull();
    }

    @Test
    void aRejectedWriteIsNeitherTriedAgainNorAnOutage() {
        failWith(new WriteRejectedException("too long", null));

        assertThat(attempts).hasValue(1);
        assertThat(breaker.failure()).isNull();
        assertThat(breaker.remainingCooldownNanos()).isZero();
    }

    @Test
    void aSlowHandlerHearsTheHooksInTheOrderInWhichTheyHappened() {
        var release = new CompletableFuture<Void>();
        var otherEventHeard = new CompletableFuture<Void>();
        List<String> heard = new CopyOnWriteArrayList<>();
        bus.on("other", payload -> otherEventHeard.complete(null));
        bus.on("storage", (payload, name) -> {
            if (name.equals("storage.unreachable")) {
                release.join();
            }
            heard.add(name);
            return null;
        });
        failWith(new StorageException("down", null));
        clock.advance(Duration.ofHours(1));

        breaker.call(() -> "up");
        bus.fire("other", null);
        otherEventHeard.join();
        int waiting = bus.statistics().queuedEvents();
        release.complete(null);

        assertThat(bus.awaitIdle(Duration.ofMinutes(1))).isTrue();
        assertThat(waiting).isGreaterThanOrEqualTo(2);
        assertThat(heard).containsExactly("storage.unreachable", "storage.ready", "storage.recovered");
    }
}

package dev.lifecycle.queue.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CrashIsolationTests {

    @AutoClose("shutdownNow")
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    private final AdjustableClock clock = new AdjustableClock();
    private final CrashIsolation isolation = new CrashIsolation(clock, timer);
    private final List<Job> started = new CopyOnWriteArrayList<>();
    private final List<Job> takenBack = new CopyOnWriteArrayList<>();

    private Job queue(int attempts) {
        Job suspect = new IdleJob(attempts);
        isolation.queue(suspect, () -> started.add(suspect), () -> takenBack.add(suspect));
        return suspect;
    }

    @Test
    void suspectsNeverOverlapAndOnlyALastTurnHoldsOthersBack() {
        for (long seed = 0; seed < 200; seed++) {
            var random = new Random(seed);
            started.clear();
            Deque<Job> waiting = new ArrayDeque<>();
            List<Job> inOrder = new ArrayList<>();
            while (inOrder.size() < 20 || !waiting.isEmpty()) {
                if (inOrder.size() < 20 && (waiting.isEmpty() || random.nextBoolean())) {
                    inOrder.add(queue(2 + random.nextInt(2)));
                    waiting.add(inOrder.get(inOrder.size() - 1));
                } else {
                    waiting.remove().over.complete(null);
                }
                int ended = inOrder.size() - waiting.size();
                assertThat(started)
                        .as("seed %d", seed)
                        .isEqualTo(inOrder.subList(0, Math.min(ended + 1, inOrder.size())));
                assertThat(isolation.holdsBack(new IdleJob(1), () -> {}))
                        .as("seed %d", seed)
                        .isEqualTo(!waiting.isEmpty() && waiting.peek().row().attempts() == 3);
            }
        }
        assertThat(takenBack).isEmpty();
    }

    @Test
    void aLastTurnWaitsForWhatRunsInEveryQueueAndThenLetsOthersGoOn() {
        var running = new CompletableFuture<Void>();
        isolation.watch(() -> running, new CompletableFuture<>());
        var retried = new AtomicBoolean();

        Job suspect = queue(3);
        assertThat(isolation.holdsBack(new IdleJob(0), () -> retried.set(true))).isTrue();
        assertThat(isolation.holdsBack(new IdleJob(suspect.row().at(2, 0), true), () -> {}))
                .isFalse();
        assertThat(started).isEmpty();
        running.complete(null);
        assertThat(started).containsExactly(suspect);
        assertThat(retried).isFalse();
        suspect.over.complete(null);

        assertThat(retried).isTrue();
    }

    @Test
    void aSuspectThatOutlastsItsTurnIsNotBlamedForTheNext() {
        Job slow = queue(2);
        Job next = queue(2);

        clock.advance(Duration.ofSeconds(31));

        Waits.until(() -> started.contains(next));
        assertThat(takenBack).containsExactly(slow);
    }
}

package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.CoreInitComplete;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RunnerTests extends BotFixture {

    private Bot startWith(BotOptions options, Runner... runners) {
        Bot bot = create(options).addPlugins(plugin).addRunners(runners);
        assertThat(seen).as("runners start with the run").isEmpty();
        bot.start();
        return bot;
    }

    @Test
    void aSynchronousRunnerBlocksStartUpAndIsWarnedAboutWhenSlow() {
        startWith(options(), Runner.once("migrate", stop -> {
            Waits.until(() ->
                    !logs.containing("Runner migrate has blocked start-up").isEmpty());
            seen.add("migrated");
        }));

        assertThat(seen).containsExactly("migrated");
    }

    @Test
    void aSynchronousRunnersFailureFailsTheStart() {
        Bot bot = create(options()).addPlugins(plugin).addRunners(Runner.once("migrate", stop -> {
            throw new IOException("no disk");
        }));
        var complete = new CompletableFuture<CoreInitComplete>();
        bot.bus().on(Hooks.CORE_INIT_COMPLETE, complete::complete);

        assertThatThrownBy(bot::start).hasMessageContaining("migrate").hasRootCauseMessage("no disk");
        assertThat(bot.isRunning()).isFalse();
        assertThat(complete.join().success()).isFalse();
    }

    @Test
    void anAsynchronousRunnerSeesTheStopAndIsAwaitedBeforePluginsUnload() {
        plugin.onUnload(context -> seen.add("unloaded"));
        Bot bot = startWith(
                options(),
                Runner.once("watch", stop -> seen.add("saw stop " + stop.await(Duration.ofHours(1))))
                        .async());

        bot.close();

        assertThat(seen).containsExactly("saw stop true", "unloaded");
    }

    @Test
    void aRepeatingRunnerSurvivesItsFailureAndNeverOverlaps() {
        var inside = new AtomicInteger();
        Bot bot = startWith(options(), Runner.every(Duration.ofNanos(1), "tick", stop -> {
            seen.add("inside " + inside.incrementAndGet());
            stop.await(Duration.ofMillis(2));
            inside.decrementAndGet();
            throw new AssertionError("tick failed");
        }));
        awaitSeen(5);
        bot.close();

        assertThat(seen).containsOnly("inside 1");
        assertThat(logs.containing("Runner tick failed")).hasSameSizeAs(seen);
    }

    @Test
    void aRepeatingRunnerGoesByTheClock() {
        var clock = new AdjustableClock();
        try (LifecycleBus bus = LifecycleBus.builder().clock(clock).build()) {
            Bot bot = startWith(
                    options().bus(bus),
                    Runner.every(Duration.ofDays(1), "daily", stop -> seen.add("daily")),
                    Runner.every(Duration.ofDays(7), "weekly", stop -> seen.add("weekly")));

            for (int day = 1; day <= 3; day++) {
                clock.advance(Duration.ofDays(1));
                awaitSeen(day);
            }
            bot.close();
        }

        assertThat(seen).containsExactly("daily", "daily", "daily");
    }

    @Test
    void repeatingRunnersThatCannotWorkAreSkipped() {
        Runner.Task task = stop -> seen.add("ran");
        startWith(
                        options(),
                        Runner.once("sync", task).repeating(Duration.ofMillis(1)),
                        Runner.every(Duration.ZERO, "no-interval", task))
                .close();

        assertThat(seen).isEmpty();
        assertThat(logs.containing("Skipped runner sync")).hasSize(1);
        assertThat(logs.containing("Skipped runner no-interval")).hasSize(1);
    }

    @Test
    void aRunnerPastTheDeadlineIsNamedAndInterrupted() {
        Runner deaf = Runner.once("deaf", stop -> {
            try {
                release.await();
            } finally {
                seen.add("interrupted");
            }
        });

        startWith(options().drainTimeout(Duration.ofMillis(100)), deaf.async()).close();

        awaitSeen(1);
        assertThat(logs.containing("runner deaf still running")).hasSize(1);
    }

    @Test
    void whatARunnerChainsOntoTheStopSignalHoldsUpNeitherTheCallerNorTheDrain() throws Exception {
        Bot bot = create(options()).addPlugins(plugin);
        var signal = new CompletableFuture<StopSignal>();
        bot.addRunners(Runner.once("flush", signal::complete)).start();
        signal.join().whenRequested().thenRun(() -> Waits.until(() -> release.getCount() == 0));

        CompletableFuture.supplyAsync(bot::stop).thenCompose(stopped -> stopped).get(10, TimeUnit.SECONDS);

        assertThat(bot.isRunning()).isFalse();
    }

    @Test
    void aRunOnOneNodeDoesNotOverlapWithOneThatOutlastsItsNodesLock() {
        Duration often = Duration.ofMillis(10);
        var mayEnd = new CompletableFuture<Void>();
        var ticks = new AtomicInteger();
        Bot old = create(options().drainTimeout(Duration.ofMillis(100))).addPlugins(plugin);
        old.addRunners(Runner.every(often, "report", stop -> {
                    seen.add("old");
                    mayEnd.join();
                })
                .onOneNode());
        try {
            old.start();
            awaitSeen(1);
            old.stop();
            Bot next = create(options()).addPlugins(plugin);
            next.addRunners(
                    Runner.every(often, "report", stop -> seen.add("next")).onOneNode());
            next.addRunners(
                    Runner.every(often, "tick", stop -> ticks.incrementAndGet()).onOneNode());
            next.start();

            Waits.until(() -> ticks.get() >= 5);
            assertThat(seen).containsExactly("old");
        } finally {
            mayEnd.complete(null);
        }
        Waits.until(() -> seen.contains("next"));
    }
}

package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AdapterTests extends BotFixture {

    private Bot startRecording(BotOptions options, Plugin... others) {
        Bot bot = create(options).addPlugins(plugin).addPlugins(others);
        bot.bus()
                .on(
                        Hooks.ADAPTER_STATUS_CHANGE,
                        change -> seen.add(change.platform() + " " + change.status() + " " + change.retryCount()));
        bot.start();
        return bot;
    }

    private static TestAdapter needing(String name, String plugin) {
        return new TestAdapter(name) {
            @Override
            public Set<String> requiredPlugins() {
                return Set.of(plugin);
            }
        };
    }

    @Test
    void oneThatFailsToStartIsRetriedAndHoldsUpNoOther() {
        var attempts = new AtomicInteger();
        var flaky = new TestAdapter("flaky") {
            @Override
            public void connect(Set<String> updateTypes) throws IOException, InterruptedException {
                if (attempts.incrementAndGet() == 1) {
                    throw new IOException("not yet");
                }
                release.await();
            }
        };
        Bot bot = startRecording(options().adapter(flaky));

        assertThat(platform.ask("1", "/echo first")).isEqualTo("first");
        release.countDown();
        assertThat(flaky.ask("1", "/echo second")).isEqualTo("second");
        bot.close();

        assertThat(seen)
                .filteredOn(line -> line.startsWith("flaky"))
                .containsExactly(
                        "flaky starting 0",
                        "flaky start_failed 0",
                        "flaky starting 1",
                        "flaky started 1",
                        "flaky stopping 0",
                        "flaky stopped 0");
    }

    @Test
    void theWaitsBetweenAttemptsToStartGoByTheClock() {
        var attempts = new AtomicInteger();
        var adapter = new TestAdapter() {
            @Override
            public void connect(Set<String> updateTypes) throws IOException {
                // In real time these failures would take a quarter of an hour.
                if (attempts.incrementAndGet() < 40) {
                    throw new IOException("not yet");
                }
            }
        };
        var clock = new AdjustableClock();
        try (LifecycleBus bus = LifecycleBus.builder().clock(clock).build();
                Bot bot = start(options(adapter).bus(bus))) {
            Waits.until(() -> {
                clock.advance(Duration.ofSeconds(30));
                return bot.accounts().get(0).online();
            });

            assertThat(attempts).hasValue(40);
        }
    }

    @Test
    void aFailedAttemptToConnectLeavesNoHandlerBehind() {
        var attempts = new AtomicInteger();
        var flaky = new TestAdapter("flaky") {
            private LifecycleBus opened;

            @Override
            public void open(LifecycleBus bus) {
                opened = bus;
                bus.on("flaky.opened", payload -> {});
            }

            @Override
            public void connect(Set<String> updateTypes) throws IOException {
                opened.on("flaky.connected", payload -> {});
                if (attempts.incrementAndGet() == 1) {
                    throw new IOException("not yet");
                }
            }
        };
        Bot bot = start(options().adapter(flaky));

        assertThat(flaky.ask("1", "/echo hi")).isEqualTo("hi");
        assertThat(bot.bus().listHooks()).containsEntry("flaky.opened", 1).containsEntry("flaky.connected", 1);
    }

    @Test
    void oneThatNeedsAPluginStartsAfterItOrIsSkipped() {
        TestAdapter served = needing("served", "base");
        Plugin base = Plugin.named("base").lazy().onLoad(context -> seen.add("base loaded"));

        startRecording(options().adapter(served).adapter(needing("orphan", "absent")), base);

        assertThat(served.ask("1", "/echo hi")).isEqualTo("hi");
        assertThat(seen)
                .containsSubsequence("base loaded", "served starting 0")
                .contains("orphan skipped-dependency 0")
                .doesNotContain("orphan starting 0");
    }

    @Test
    void aDisabledOneIsNeverOpened() {
        var off = new TestAdapter("off") {
            @Override
            public void open(LifecycleBus bus) {
                throw new AssertionError("opened");
            }
        };

        startRecording(options().adapter(off).disableAdapter("off")).close();

        assertThat(seen).filteredOn(line -> line.startsWith("off")).containsExactly("off disabled 0");
    }

    @Test
    void eachOwnsItsHooksAndAFailedStopIsReported() {
        var bus = new LifecycleBus();
        var adapter = new TestAdapter() {
            @Override
            public void connect(Set<String> updateTypes) {
                bus.on("ping", payload -> seen.add("heard"));
            }

            @Override
            public void stop() {
                throw new IllegalStateException("stuck");
            }
        };
        Bot bot = startRecording(options(adapter).bus(bus));
        bus.to("test").emitSync("ping", "");

        bot.close();

        assertThat(seen).contains("heard").endsWith("test stop_failed 0");
        assertThat(bus.hasHandlers("ping")).isFalse();
        bus.close();
    }

    @Test
    void whatItRegistersWhileOpeningOrStartingToReceiveIsItsOwnToo() {
        try (var bus = new LifecycleBus()) {
            var adapter = new TestAdapter() {
                @Override
                public void open(LifecycleBus given) {
                    given.on("opened", payload -> {});
                }

                @Override
                public void startReceiving(Intake intake) {
                    bus.on("receiving", payload -> {});
                }
            };
            var orphan = new TestAdapter("orphan") {
                @Override
                public void open(LifecycleBus given) {
                    given.on("skipped", payload -> {});
                }

                @Override
                public Set<String> requiredPlugins() {
                    return Set.of("absent");
                }
            };
            Bot bot = start(options(adapter).adapter(orphan).bus(bus));
            assertThat(bus.statistics().handlers()).extracting("owner").containsExactly("test", "test", "orphan");

            bot.close();

            assertThat(bus.listHooks()).isEmpty();
        }
    }

    @Test
    void anErrorFromConnectIsReportedAndRetriedLikeAnException() {
        var failed = new AtomicBoolean();
        startRecording(options(new TestAdapter() {
            @Override
            public void connect(Set<String> updateTypes) {
                if (!failed.getAndSet(true)) {
                    throw new AssertionError("expected");
                }
            }
        }));

        assertThat(platform.ask("1", "/echo hi")).isEqualTo("hi");
        assertThat(seen).containsSubsequence("test start_failed 0", "test started 1");
    }
}

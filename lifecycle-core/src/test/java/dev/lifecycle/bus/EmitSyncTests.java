package dev.lifecycle.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.lifecycle.bus.internal.EngineProbe;
import dev.lifecycle.time.AdjustableClock;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmitSyncTests extends BusFixture {

    @Test
    void resultsOfThePayloadsTypeFeedTheLaterHandlers() {
        bus.on(TEXT, (text, event) -> text + "1");
        bus.on(TEXT, (text, event) -> null);
        bus.on(TEXT, (text, event) -> 42);
        bus.on(TEXT, (text, event) -> text + "2");
        assertThat(bus.emitSync(TEXT, "x")).isEqualTo("x12");
        assertThat(bus.emitSync("text", "y")).isEqualTo("y12");
        assertThat(bus.to("nobody").emitSync(TEXT, "z")).isEqualTo("z");
    }

    @Test
    void byNameOneMapReplacesAnother() {
        bus.on("settings", (map, event) -> new HashMap<>(Map.of("b", 2)));
        assertThat(bus.emitSync("settings", Map.of("a", 1))).containsExactly(entry("b", 2));
    }

    @Test
    void nothingReplacesThePayloadOfAnObservedHook() {
        Hook<String> observed = Hook.observed("seen", String.class);
        bus.on("seen", (text, event) -> "by name");
        bus.on(observed, (text, event) -> "by hook");
        bus.on(observed, heard::add);
        assertThat(bus.emitSync(observed, "x")).isEqualTo("x");
        assertThat(bus.emit(observed, "x").join()).isEqualTo("x");
        assertThat(heard).containsExactly("x", "x");
    }

    @Test
    void anAsynchronousHandlerIsStartedAndItsFailureReportedLater() {
        var later = new CompletableFuture<String>();
        bus.on(TEXT, (text, event) -> CompletableFuture.completedFuture("dropped"));
        bus.on(TEXT, (text, event) -> later.thenApply(String::trim));
        assertThat(bus.emitSync(TEXT, "x")).isEqualTo("x");
        assertThat(bus.awaitIdle(Duration.ZERO)).isFalse();
        var boom = new IOException("boom");
        later.completeExceptionally(boom);
        drain();
        assertThat(failures).containsExactly(new Failure("text", "unowned", boom));
    }

    @Test
    void failuresStopNobodyUnlessTheVirtualMachineFails() {
        bus.on(TEXT, text -> {
            throw new IOException();
        });
        bus.on(TEXT, text -> {
            throw new AssertionError();
        });
        bus.on(TEXT, text -> {
            throw new NoClassDefFoundError();
        });
        bus.on(TEXT, heard::add);
        bus.emitSync(TEXT, "x");
        assertThat(heard).containsExactly("x");
        assertThat(failures).hasSize(3);
        assertThat(bus.statistics().failures()).isEqualTo(3);

        bus.on("fatal", payload -> {
            throw new InternalError();
        });
        assertThatThrownBy(() -> bus.emitSync("fatal", 1)).isInstanceOf(InternalError.class);
        assertThatThrownBy(() -> bus.emit("fatal", 1).join()).hasCauseInstanceOf(InternalError.class);
    }

    @Test
    void notEvenAStackOverflowComesOutOfAnObservedHook() {
        Hook<String> observed = Hook.observed("seen", String.class);
        bus.on(observed, text -> {
            throw new StackOverflowError();
        });
        bus.on(observed, heard::add);

        bus.emitSync(observed, "here");
        bus.emit(observed, "parallel").join();

        assertThat(heard).containsExactly("here", "parallel");
        assertThat(failures).hasSize(2);
    }

    @Test
    void timersAndEnvelopesGoByTheClock() {
        var clock = new AdjustableClock();
        bus = builder().clock(clock).build();
        bus.startTimer("job");
        clock.advance(Duration.ofDays(2));

        assertThat(bus.stopTimer("job")).isBetween(Duration.ofDays(2), Duration.ofDays(3));
        assertThat(bus.submitEvent("job", "cron", "Done", null, true).join().timestamp())
                .isAfter(Instant.now().plus(Duration.ofDays(1)));
    }

    @Test
    void aFailingErrorHandlerDoesNotReachTheEmitter() {
        bus = LifecycleBus.builder()
                .errorHandler((event, owner, error) -> {
                    throw new AssertionError();
                })
                .build();
        bus.on(TEXT, text -> {
            throw new IOException();
        });
        assertThat(bus.emitSync(TEXT, "x")).isEqualTo("x");
    }

    @Test
    void emitOrThrowStopsAtTheFirstFailure() {
        var refusal = new SecurityException();
        bus.on(TEXT, text -> {
            throw text.equals("checked") ? new IOException() : refusal;
        });
        bus.on(TEXT, heard::add);
        assertThatThrownBy(() -> bus.emitOrThrow(TEXT, "x")).isSameAs(refusal);
        assertThatThrownBy(() -> bus.emitOrThrow(TEXT, "checked")).hasCauseInstanceOf(IOException.class);
        assertThat(heard).isEmpty();
        assertThat(failures).isEmpty();
    }

    @Test
    void nestedEmitsRunDepthFirst() {
        bus.register("*", 1, (payload, event) -> heard.add(event));
        bus.on("A", payload -> {
            bus.emitSync("B", "");
            bus.emitSync("C", "");
        });
        bus.on("B", payload -> bus.emitSync("D", ""));
        bus.emitSync("A", "");
        assertThat(heard).containsExactly("A", "B", "D", "C");
    }

    @ParameterizedTest
    @CsvSource({"emitSync, 1", "emitSync, 2", "emit, 1", "emit, 2", "fire, 1", "fire, 2"})
    void runawayRecursionEndsWithOneErrorThatNamesTheEvent(String way, int branches) {
        BiConsumer<String, Object> trigger = switch (way) {
            case "emitSync" -> bus::emitSync;
            case "emit" -> bus::emit;
            default -> bus::fire;
        };
        bus.on("loop", payload -> IntStream.range(0, branches).forEach(i -> trigger.accept("loop", "")));
        for (int round = 1; round <= 2; round++) {
            trigger.accept("loop", "");
            drain();
            assertThat(failures)
                    .hasSize(round)
                    .allSatisfy(failure -> assertThat(failure.error()).hasMessageContainingAll("Runaway", "'loop'"));
        }
    }

    @Test
    void runawayRecursionReachesTheCallerOfEmitOrThrow() {
        bus.on("loop", payload -> bus.emitOrThrow("loop", ""));
        assertThatIllegalStateException()
                .isThrownBy(() -> bus.emitOrThrow("loop", ""))
                .withMessageContaining("'loop'");
    }

    @Test
    void aHotEventBehavesAsAColdOne() {
        Hook<Integer> number = Hook.of("hot.number", Integer.class);
        var sum = new AtomicInteger();
        var removable = new AtomicReference<Registration>();
        bus.on(number, n -> {
            if (n == -1) {
                throw new IllegalStateException();
            }
            if (n == -2) {
                removable.get().close();
            }
        });
        bus.on(number, (n, event) -> n + 10);
        bus.on(number, (n, event) -> n == 9 ? CompletableFuture.failedFuture(new IOException()) : "unfit");
        removable.set(bus.on(number, sum::addAndGet));
        bus.once(Hook.of("hot", String.class), heard::add);
        for (int i = 0; i < EngineProbe.HOT + 10; i++) {
            bus.emitSync(number, 0);
        }
        assertThat(EngineProbe.isLinked(bus, "hot.number")).isTrue();
        assertThat(sum.getAndSet(0)).isEqualTo(10 * (EngineProbe.HOT + 10));

        assertThat(bus.emitSync(number, -1)).isEqualTo(9);
        assertThatIllegalStateException().isThrownBy(() -> bus.emitOrThrow(number, -1));
        assertThat(failures).hasSize(2);
        assertThat(bus.emitSync(number, -2)).isEqualTo(8);
        assertThat(sum).hasValue(9);
        assertThat(heard).isEmpty();
    }

    @Test
    void emitSyncAndAnUnheardFireAllocateNothing() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        bus.on(TEXT, text -> {});
        bus.emitSync(TEXT, "x");
        bus.fire("unheard", "x");
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 100_000; i++) {
            bus.emitSync(TEXT, "x");
            bus.fire("unheard", "x");
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
    }
}

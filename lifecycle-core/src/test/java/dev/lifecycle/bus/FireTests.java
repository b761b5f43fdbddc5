package dev.lifecycle.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lifecycle.testing.Waits;
import io.micrometer.context.ContextRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class FireTests extends BusFixture {

    @Test
    void eventsOfOneNameKeepTheirOrderAndABlockedNameHoldsNoOther() {
        List<Object> numbers = new ArrayList<>();
        bus.on("blocked", payload -> gate.await());
        bus.on("number", numbers::add);
        bus.on("number", number -> {
            if (number.equals(49_999)) {
                gate.countDown();
            }
        });
        bus.fire("blocked", 0);
        IntStream.range(0, 50_000).forEach(i -> bus.fire("number", i));
        drain();
        assertThat(numbers).isEqualTo(IntStream.range(0, 50_000).boxed().toList());
    }

    private void fillAQueueOfTwo() {
        bus = builder().queueCapacity(2).build();
        bus.on(TEXT, text -> {
            heard.add(text);
            gate.await();
        });
        bus.fire(TEXT, "running");
        Waits.until(() -> heard.size() == 1);
        bus.fire(TEXT, "1");
        assertThat(bus.fireWhenRoom(TEXT, "2")).isDone();
    }

    @Test
    void aFullQueueHoldsTheCallerAndDropsNothing() {
        fillAQueueOfTwo();
        var caller = new Thread(() -> bus.fire(TEXT, "3"));
        caller.start();
        Waits.until(() -> caller.getState() == Thread.State.WAITING);
        CompletableFuture<Void> room = bus.fireWhenRoom(TEXT, "4");
        assertThat(room).isNotDone();
        gate.countDown();
        drain();
        Waits.until(() -> !caller.isAlive() && room.isDone());
        assertThat(heard).containsExactly("running", "1", "2", "3", "4");
    }

    @Test
    void aSlowNameThatFillsTheQueueHoldsNoCallerOfAnother() {
        bus.on(TEXT, text -> gate.await());
        bus.on("quick", heard::add);
        IntStream.range(0, 30_000).forEach(i -> bus.fireWhenRoom(TEXT, "slow"));

        var quick = bus.owner("Caller").spawn(() -> IntStream.range(0, 1_000).forEach(i -> bus.fire("quick", i)));

        assertThat(quick).succeedsWithin(PATIENCE);
        Waits.until(() -> heard.size() == 1_000);
        assertThat(heard).isEqualTo(IntStream.range(0, 1_000).boxed().toList());
        assertThat(bus.fireWhenRoom(TEXT, "slow")).isNotDone();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 99, 5_000})
    void atMostTwiceTheCapacityPassesWhateverTheNames(int names) {
        bus = builder().queueCapacity(1_000).maxThreads(1).build();
        bus.on("job", payload -> gate.await());
        List<Hook<Integer>> hooks = IntStream.range(0, names)
                .mapToObj(i -> Hook.of("job." + i, int.class))
                .toList();
        var random = new Random(names);

        List<CompletableFuture<Void>> rooms = IntStream.range(0, 10_000)
                .mapToObj(i -> bus.fireWhenRoom(hooks.get(random.nextInt(names)), i))
                .toList();

        assertThat(rooms.stream().filter(Future::isDone).count()).isBetween(1_000L, 2_001L);
        gate.countDown();
        drain();
        assertThat(rooms).allMatch(Future::isDone);
    }

    @Test
    void aStackOverflowIsReportedAndStopsNoOtherHandler() {
        bus.on(TEXT, text -> {
            throw new StackOverflowError();
        });
        bus.on(TEXT, heard::add);
        bus.fire(TEXT, "1");
        bus.fire(TEXT, "2");
        bus.close();
        bus.fire(TEXT, "on the caller's thread");

        assertThat(heard).containsExactly("1", "2", "on the caller's thread");
        assertThat(failures).hasSize(3).allMatch(failure -> failure.error() instanceof StackOverflowError);
    }

    @Test
    void withNoThreadToBeHadTheCallerRunsTheHandlers() {
        bus = builder()
                .threadFactory(task -> {
                    throw new OutOfMemoryError("unable to create native thread");
                })
                .build();
        bus.on(TEXT, heard::add);
        bus.fire(TEXT, "fire");
        bus.emit(TEXT, "emit");

        assertThat(heard).containsExactly("fire", "emit");
    }

    @Test
    void anInterruptedCallerKeepsItsEventAndItsInterrupt() {
        fillAQueueOfTwo();
        Thread.currentThread().interrupt();
        bus.fire(TEXT, "3");
        assertThat(Thread.interrupted()).isTrue();
        gate.countDown();
        drain();
        assertThat(heard).endsWith("3");
    }

    @Test
    void manyCallersPassThroughATinyQueue() {
        bus = builder().queueCapacity(1).build();
        var count = new AtomicInteger();
        bus.on("n", payload -> count.incrementAndGet());
        CompletableFuture<?>[] callers = IntStream.range(0, 4)
                .mapToObj(caller -> bus.owner("Callers")
                        .spawn(() -> IntStream.range(0, 3_000).forEach(i -> bus.fire("n." + i % 3, i))))
                .toArray(CompletableFuture[]::new);
        assertThat(CompletableFuture.allOf(callers)).succeedsWithin(PATIENCE);
        drain();
        assertThat(count).hasValue(12_000);
    }

    @Test
    void aHandlerFiresPastTheBound() {
        bus = builder().queueCapacity(1).maxThreads(1).build();
        bus.on("fan", payload -> IntStream.range(0, 100).forEach(i -> bus.fire("out", i)));
        bus.on("out", heard::add);
        bus.fire("fan", 0);
        drain();
        assertThat(heard).hasSize(100);
    }

    @Test
    void afterAnAssertionErrorTheNextEventIsClean() {
        bus = builder().maxThreads(1).build();
        bus.owner("Chat").on(TEXT, text -> {
            heard.add(Thread.currentThread().isInterrupted() + " " + MDC.get("left"));
            MDC.put("left", "behind");
            Thread.currentThread().interrupt();
            throw new AssertionError();
        });
        bus.fire(TEXT, "1");
        bus.fire(TEXT, "2");
        drain();
        assertThat(heard).containsExactly("false null", "false null");
        assertThat(failures).extracting(Failure::owner).containsExactly("Chat", "Chat");
    }

    @Test
    void contextFollowsAnEventAndIsGoneAfterwards() {
        bus = builder().maxThreads(1).build();
        var tenant = new ThreadLocal<String>();
        ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", tenant);
        bus.on(TEXT, text -> heard.add(MDC.get("request") + " " + tenant.get()));
        try (var ignored = MDC.putCloseable("request", "7")) {
            tenant.set("acme");
            bus.fire(TEXT, "x");
            bus.emit(TEXT, "x").join();
            tenant.remove();
            MDC.remove("request");
            drain();
            bus.fire(TEXT, "x");
            bus.emit(TEXT, "x").join();
            drain();
        } finally {
            ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
        }
        assertThat(heard).containsExactly("7 acme", "7 acme", "null null", "null null");
    }

    @Test
    void closeDrainsEndsEveryThreadAndLeavesFireToTheCaller() throws InterruptedException {
        List<Thread> threads = new CopyOnWriteArrayList<>();
        bus = builder()
                .threadFactory(task -> {
                    var thread = new Thread(task);
                    threads.add(thread);
                    return thread;
                })
                .build();
        bus.on(TEXT, text -> heard.add(Thread.currentThread()));
        bus.owner("Chat").spawn(gate::await);
        bus.emit(TEXT, "x");
        IntStream.range(0, 500).forEach(i -> bus.fire(TEXT, "x"));
        assertThat(bus.close(PATIENCE)).isTrue();
        assertThat(heard).hasSize(501);
        for (Thread thread : threads) {
            // Longer than close() waits for one, and shorter than an idle one would live by itself.
            thread.join(20_000);
        }
        assertThat(threads).isNotEmpty().noneMatch(Thread::isAlive);

        heard.clear();
        bus.fire(TEXT, "x");
        bus.emit(TEXT, "x");
        assertThat(heard).containsExactly(Thread.currentThread(), Thread.currentThread());
        assertThatIllegalStateException().isThrownBy(() -> bus.owner("Chat").spawn(() -> {}));
    }

    @Test
    void closeInterruptsWhatOutlastsItAndFreesHeldCallers() {
        fillAQueueOfTwo();
        CompletableFuture<Void> room = bus.fireWhenRoom(TEXT, "3");
        assertThat(bus.close(Duration.ofMillis(20))).isFalse();
        drain();
        assertThat(room).isDone();
        assertThat(heard).containsExactly("running");
    }

    @Test
    void aHandlerCanCloseTheBus() {
        bus = builder().drainTimeout(Duration.ofDays(1)).build();
        bus.on(TEXT, text -> {
            gate.await();
            bus.close();
            heard.add(text);
        });
        bus.fire(TEXT, "1");
        bus.fire(TEXT, "2");
        gate.countDown();
        drain();
        assertThat(heard).containsExactly("1", "2");
    }
}

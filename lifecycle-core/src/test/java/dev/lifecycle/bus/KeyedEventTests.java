package dev.lifecycle.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.testing.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedEventTests extends BusFixture {

    record Step(int order, int number) {}

    private static final Hook<Step> PLACED = Hook.of("order.placed", Step.class);
    private static final Hook<Step> PAID = Hook.of("order.paid", Step.class);

    private static HandlerOptions<Step> byOrder() {
        return new HandlerOptions<Step>().key(Step::order);
    }

    @Test
    void aKeyHoldsItsLaterEventsOfAnyNameAndNoOtherKeyOrOwner() {
        bus.owner("Mail").register(PLACED, byOrder(), step -> {
            if (step.order() == 1) {
                gate.await();
            }
            heard.add("placed " + step.order());
        });
        bus.owner("Mail").register(PAID, byOrder(), step -> heard.add("paid " + step.order()));
        bus.owner("Stock").register(PAID, byOrder(), step -> heard.add("stock " + step.order()));

        for (int order = 1; order <= 2; order++) {
            bus.fire(PLACED, new Step(order, 0));
            bus.fire(PAID, new Step(order, 1));
        }
        Waits.until(() -> heard.size() == 4);
        assertThat(heard).containsExactlyInAnyOrder("placed 2", "paid 2", "stock 1", "stock 2");
        gate.countDown();
        drain();

        assertThat(heard).endsWith("placed 1", "paid 1");
    }

    @Test
    void anAsynchronousHandlerHoldsItsKeyAndItsTurnUntilItEnds() {
        Map<Step, CompletableFuture<Void>> running = new ConcurrentHashMap<>();
        bus.register(
                PAID,
                byOrder().concurrency(2),
                (step, event) -> running.computeIfAbsent(step, same -> new CompletableFuture<>()));
        bus.fire(PAID, new Step(1, 0));
        bus.fire(PAID, new Step(1, 1));
        bus.fire(PAID, new Step(2, 0));
        Waits.until(() -> running.size() == 2);
        bus.fire(PAID, new Step(3, 0));

        running.get(new Step(2, 0)).completeExceptionally(new IllegalStateException());
        Waits.until(() -> running.containsKey(new Step(3, 0)));
        assertThat(running).doesNotContainKey(new Step(1, 1));
        running.get(new Step(1, 0)).complete(null);
        Waits.until(() -> running.size() == 4);
        running.values().forEach(future -> future.complete(null));
        drain();

        assertThat(failures).hasSize(1);
    }

    @Test
    void oneSlowHandlerWithManyKeysLeavesThreadsAndRoomForOtherNames() {
        bus = builder().maxThreads(4).queueCapacity(200).build();
        bus.register(PAID, byOrder(), step -> gate.await());
        bus.on(TEXT, heard::add);
        List<CompletableFuture<Void>> room = IntStream.range(0, 500)
                .mapToObj(order -> bus.fireWhenRoom(PAID, new Step(order, 0)))
                .toList();

        bus.fire(TEXT, "passes");

        Waits.until(() -> heard.contains("passes"));
        assertThat(room.get(499)).isNotDone();
        gate.countDown();
        drain();
        assertThat(room).allMatch(CompletableFuture::isDone);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 16})
    void underRandomLoadEachKeyKeepsItsOrderAndEachHandlerItsLimit(int limit) {
        bus = builder().queueCapacity(50).build();
        Map<Integer, List<Integer>> handled = new ConcurrentHashMap<>();
        var most = new AtomicInteger();
        Executor elsewhere = CompletableFuture.delayedExecutor(0, TimeUnit.SECONDS, Runnable::run);
        for (Hook<Step> hook : List.of(PLACED, PAID)) {
            var running = new AtomicInteger();
            bus.register(hook, byOrder().concurrency(limit), (step, event) -> {
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                Runnable work = () -> {
                    handled.computeIfAbsent(step.order(), order -> new ArrayList<>())
                            .add(step.number());
                    running.decrementAndGet();
                };
                return CompletableFuture.runAsync(work, step.number() % 3 == 0 ? elsewhere : Runnable::run);
            });
        }

        IntStream.range(0, 4).parallel().forEach(caller -> {
            var random = new Random(31L * limit + caller);
            for (int number = 0; number < 1_000; number++) {
                bus.fire(random.nextBoolean() ? PLACED : PAID, new Step(caller * 10 + random.nextInt(10), number));
            }
        });
        drain();

        assertThat(handled.values()).allSatisfy(numbers -> assertThat(numbers).isSorted());
        assertThat(handled.values().stream().mapToInt(List::size).sum()).isEqualTo(4_000);
        assertThat(most.get()).isBetween(1, limit);
    }

    @Test
    void aConcurrencyWithNoKeyRunsEventsInParallel() {
        var together = new CyclicBarrier(3);
        bus.register(PAID, new HandlerOptions<Step>().concurrency(3), step -> together.await(30, TimeUnit.SECONDS));

        IntStream.range(0, 3).forEach(number -> bus.fire(PAID, new Step(1, number)));
        drain();

        assertThat(failures).isEmpty();
    }

    @Test
    void aKeyThatCannotBeComparedIsAFailureOfItsHandlerAlone() {
        bus.register(PAID, new HandlerOptions<Step>().key(step -> new int[] {step.order()}), heard::add);
        bus.on(PAID, step -> heard.add("other"));

        bus.fire(PAID, new Step(1, 0));
        drain();

        assertThat(heard).containsExactly("other");
        assertThat(failures).singleElement().asString().contains("int[]", "no toString");
    }

    @Test
    void aRemovedHandlerMissesItsQueuedEventsAndAClosedBusRunsThemOnTheCaller() {
        Registration removed = bus.register(PAID, byOrder(), step -> {
            heard.add(step.number());
            gate.await();
        });
        bus.register(PLACED, byOrder(), step -> heard.add(Thread.currentThread()));
        bus.fire(PAID, new Step(1, 0));
        bus.fire(PAID, new Step(1, 1));
        Waits.until(() -> !heard.isEmpty());

        removed.close();
        gate.countDown();
        bus.close();
        bus.fire(PLACED, new Step(1, 2));

        assertThat(heard).containsExactly(0, Thread.currentThread());
    }
}

package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.internal.Baggage;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.ReactiveEventPublisher;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import dev.lifecycle.spring.events.EventsAutoConfiguration;
import dev.lifecycle.spring.storage.StorageAutoConfiguration;
import io.r2dbc.spi.ConnectionFactories;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.reactive.TransactionalEventPublisher;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

class ReactiveTransactionTests {

    private final R2dbcTransactionManager manager =
            new R2dbcTransactionManager(ConnectionFactories.get("r2dbc:h2:mem:///reactive"));
    private final TransactionalOperator transactions = TransactionalOperator.create(manager);
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(BusAutoConfiguration.class))
            .withBean(Receipts.class);

    static List<BiFunction<ApplicationContext, OrderPaid, Mono<Void>>> ways() {
        return List.of(
                (context, order) ->
                        context.getBean(ReactiveEventPublisher.class).publish(order),
                (context, order) ->
                        context.getBean(ReactiveEventPublisher.class).trigger(events -> events.publishAsync(order)),
                (context, order) -> new TransactionalEventPublisher(context).publishEvent(order));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void anEventWaitsForTheCommitAndIsDroppedOnRollback(BiFunction<ApplicationContext, OrderPaid, Mono<Void>> publish) {
        runner.run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            List<Long> sent = context.getBean(Receipts.class).sent;
            Mono<Boolean> sentEarly =
                    Mono.fromCallable(() -> !bus.awaitIdle(Duration.ofSeconds(30)) || !sent.isEmpty());

            publish.apply(context, new OrderPaid(1))
                    .then(Mono.error(new IllegalStateException()))
                    .as(transactions::transactional)
                    .onErrorComplete(IllegalStateException.class)
                    .block();
            assertThat(publish.apply(context, new OrderPaid(2))
                            .then(sentEarly)
                            .as(transactions::transactional)
                            .block())
                    .isFalse();

            assertThat(bus.awaitIdle(Duration.ofSeconds(30))).isTrue();
            assertThat(sent).containsExactly(2L);
        });
    }

    @ParameterizedTest
    @MethodSource("ways")
    void soDoesADurableOne(BiFunction<ApplicationContext, OrderPaid, Mono<Void>> publish) {
        withLedger().run(context -> {
            publish.apply(context, new OrderPaid(1))
                    .then(Mono.error(new IllegalStateException()))
                    .as(transactions::transactional)
                    .onErrorComplete(IllegalStateException.class)
                    .block();
            publish.apply(context, new OrderPaid(2))
                    .as(transactions::transactional)
                    .block();

            assertThat(context.getBean(Ledger.class).next()).isEqualTo(new OrderPaid(2));
        });
    }

    @Test
    void theDurableEventsOfOneStepKeepTheirOrder() {
        withLedger().run(context -> {
            context.getBean(ReactiveEventPublisher.class)
                    .trigger(events -> {
                        events.publish(new OrderPaid(1));
                        events.publish(new OrderPaid(2));
                    })
                    .as(transactions::transactional)
                    .block();

            Ledger ledger = context.getBean(Ledger.class);
            assertThat(List.of(ledger.next(), ledger.next())).containsExactly(new OrderPaid(1), new OrderPaid(2));
        });
    }

    @Test
    void theBaggageInReactorsContextReachesAHandlerAfterTheCommit() {
        runner.run(context -> {
            var heard = new CompletableFuture<Map<String, String>>();
            context.getBean(LifecycleBus.class)
                    .register(Hook.of("paid", Long.class), new HandlerOptions<Long>().afterCommit(), id -> {
                        heard.complete(Baggage.current());
                    });

            context.getBean(ReactiveEventPublisher.class)
                    .trigger(events -> events.fire("paid", 1L))
                    .as(transactions::transactional)
                    .contextWrite(Context.of(Baggage.CONTEXT_KEY, Map.of("chat", "1")))
                    .block();

            assertThat(heard.get(30, TimeUnit.SECONDS)).isEqualTo(Map.of("chat", "1"));
        });
    }

    @Test
    void aScheduleIsDroppedOnRollback() {
        withLedger().run(context -> {
            var publisher = context.getBean(ReactiveEventPublisher.class);
            var scheduler = context.getBean(EventScheduler.class);

            publisher
                    .trigger(events -> scheduler.schedule("1", Duration.ZERO, new OrderPaid(1)))
                    .then(Mono.error(new IllegalStateException()))
                    .as(transactions::transactional)
                    .onErrorComplete(IllegalStateException.class)
                    .block();
            publisher
                    .trigger(events -> scheduler.schedule("2", Duration.ZERO, new OrderPaid(2)))
                    .as(transactions::transactional)
                    .block();

            assertThat(context.getBean(Ledger.class).next()).isEqualTo(new OrderPaid(2));
        });
    }

    @Test
    void aPlainCallThatWouldIgnoreTheTransactionIsRefused() {
        withLedger().withBean(R2dbcTransactionManager.class, () -> manager).run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            var scheduler = context.getBean(EventScheduler.class);
            bus.register(Hook.of("named", String.class), new HandlerOptions<String>().durable("named"), text -> {});
            bus.register(Hook.of("later", String.class), new HandlerOptions<String>().afterCommit(), text -> {});
            List<Runnable> calls = List.of(
                    () -> bus.publish(new OrderPaid(1)),
                    () -> bus.publishAsync(new OrderPaid(1)),
                    () -> bus.fire("named", "text"),
                    () -> bus.fire(Hook.observed("named", String.class), "text"),
                    () -> bus.fireWhenRoom(Hook.of("named", String.class), "text"),
                    () -> bus.emitSync("later", "text"),
                    () -> context.publishEvent(new OrderPaid(1)),
                    () -> scheduler.schedule("1", Duration.ZERO, new OrderPaid(1)),
                    () -> scheduler.cancel("1"));

            for (Runnable call : calls) {
                assertThatThrownBy(() -> onEventLoop(Mono.fromRunnable(call)))
                        .hasMessageContaining("ReactiveEventPublisher");
            }
            onEventLoop(Mono.fromRunnable(() -> bus.publish("for no transactional handler")));
            onEventLoop(context.getBean(ReactiveEventPublisher.class).publish(new OrderPaid(2)));

            assertThat(context.getBean(Ledger.class).next()).isEqualTo(new OrderPaid(2));
        });
    }

    static class Checkout {
        @LifecycleHandler
        Mono<OrderPaid> pay(Long order) {
            return Mono.just(new OrderPaid(order)).publishOn(Schedulers.parallel());
        }
    }

    @Test
    void aHandlersReactiveResultIsStillPublished() {
        withLedger()
                .withBean(R2dbcTransactionManager.class, () -> manager)
                .withBean(Checkout.class)
                .run(context -> {
                    context.publishEvent(3L);

                    assertThat(context.getBean(Ledger.class).next()).isEqualTo(new OrderPaid(3));
                });
    }

    private void onEventLoop(Mono<Void> step) {
        step.subscribeOn(Schedulers.parallel()).as(transactions::transactional).block();
    }

    private ApplicationContextRunner withLedger() {
        return runner.withConfiguration(
                        AutoConfigurations.of(StorageAutoConfiguration.class, EventsAutoConfiguration.class))
                .withPropertyValues("lifecycle.storage.backend=memory", "lifecycle.events.allow-memory=true")
                .withBean(Ledger.class);
    }

    static class Ledger {
        private final BlockingQueue<OrderPaid> booked = new LinkedBlockingQueue<>();

        @LifecycleHandler(durable = true, key = "'one for all'")
        void book(OrderPaid order) {
            booked.add(order);
        }

        OrderPaid next() throws InterruptedException {
            return booked.poll(30, TimeUnit.SECONDS);
        }
    }

    @Test
    void outsideATransactionHandlersRunOffTheEventLoopAndTheirFailureIsTheError() {
        runner.run(context -> {
            context.getBean(LifecycleBus.class).on(String.class, text -> {
                throw new IllegalStateException("may block: " + !Schedulers.isInNonBlockingThread());
            });
            Mono<Void> published = context.getBean(ReactiveEventPublisher.class).publish("text");

            assertThatThrownBy(
                            () -> published.subscribeOn(Schedulers.parallel()).block())
                    .hasMessage("may block: true");
        });
    }
}

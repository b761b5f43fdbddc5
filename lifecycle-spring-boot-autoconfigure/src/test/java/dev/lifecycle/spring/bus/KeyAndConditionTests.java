package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.testing.Waits;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.annotation.Order;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.support.TransactionTemplate;

class KeyAndConditionTests extends BusContextFixture {

    record Placed(long id) {}

    record Paid(int orderId) {}

    static class Mail {
        final CountDownLatch gate = new CountDownLatch(1);

        @LifecycleHandler(afterCommit = true, key = "#order.id")
        void placed(Placed order) throws InterruptedException {
            if (order.id() == 1) {
                gate.await();
            }
            HEARD.add(order);
        }

        @LifecycleHandler(afterCommit = true, key = "event.orderId")
        void paid(Paid payment) {
            HEARD.add(payment);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void committedEventsKeepTheirOrderByKeyAndOtherKeysPass(boolean async) {
        withTransactions().withBean(Mail.class).run(context -> {
            var transactions = context.getBean(TransactionTemplate.class);
            var bus = context.getBean(LifecycleBus.class);
            Consumer<Object> publish = async ? bus::publishAsync : context::publishEvent;

            transactions.executeWithoutResult(status -> publish.accept(new Placed(1)));
            publish.accept(new Paid(1)); // outside a transaction, where it could overtake
            transactions.executeWithoutResult(status -> {
                publish.accept(new Placed(3));
                status.setRollbackOnly();
            });
            transactions.executeWithoutResult(
                    status -> Stream.of(new Placed(2), new Paid(2)).forEach(publish));
            Waits.until(() -> HEARD.size() == 2);
            context.getBean(Mail.class).gate.countDown();
            drain(bus);

            assertThat(HEARD).containsExactly(new Placed(2), new Paid(2), new Placed(1), new Paid(1));
        });
    }

    static class Conditions {
        @LifecycleHandler(value = "order", condition = "#p0 > @limit and #name != 'order.test'")
        void large(Integer amount, String name) {
            HEARD.add(amount);
        }

        @LifecycleHandler(value = "broken", condition = "#text.nothing")
        void broken(String text) {}
    }

    @Test
    void aConditionSeesParametersAndBeansAndItsFailureNamesTheMethod() {
        onBus(runner.withBean(Conditions.class).withBean("limit", Integer.class, () -> 10), bus -> {
            bus.emitSync("order.paid", 5);
            bus.emitSync("order.paid", 50);
            bus.emitSync("order.test", 60);
            bus.emitSync("order.paid", "another type");
            bus.emitSync("broken", "text");
        });

        assertThat(HEARD).containsExactly(50);
        assertThat(failures).singleElement().asString().contains("#text.nothing", "Conditions.broken");
    }

    static class Misspelt {
        @LifecycleHandler(key = "#ordr.id")
        void on(Placed order) {}
    }

    static class MisspeltProperty {
        @LifecycleHandler(condition = "#order.id > 0 and event.di < 9")
        void on(Placed order) {}
    }

    static class BareProperty {
        @LifecycleHandler(key = "id")
        void on(Placed order) {}
    }

    record Basket(List<Placed> orders, Map<String, Integer> limits) {
        public boolean isLarge() {
            return orders.size() > 1;
        }
    }

    static class Derived {
        @LifecycleHandler(condition = "#basket.large and !event.orders.?[id > 1].empty and #basket.limits[most] > 0")
        void on(Basket basket) {
            HEARD.add(basket);
        }
    }

    @Test
    void aRecordsGettersAndTheNamesInASelectionOrAnIndexAreNotTakenForMistakes() {
        var basket = new Basket(List.of(new Placed(1), new Placed(2)), Map.of("most", 1));

        onBus(runner.withBean(Derived.class), bus -> bus.publish(basket));

        assertThat(HEARD).containsExactly(basket);
    }

    static class Malformed {
        @LifecycleHandler(condition = "#order.id >")
        void on(Placed order) {}
    }

    static class RetriesForNothing {
        @LifecycleHandler(attempts = 3)
        void on(Placed order) {}
    }

    static class DurableAndAsync {

        @Async
        @LifecycleHandler(durable = true)
        void on(Placed order) {}
    }

    @Async
    static class KeyedAndAsync {

        @LifecycleHandler(afterCommit = true, key = "#order.id")
        void on(Placed order) {}
    }

    static class Ordered {
        @Order(1)
        @LifecycleHandler
        void on(Placed order) {}
    }

    /** Public, as only then is an expression on it compiled. */
    public interface Keyed {
        Object id();
    }

    public record Numbered(Integer id) implements Keyed {}

    public record Named(String id) implements Keyed {}

    static class ByAnyId {
        @LifecycleHandler(key = "#event.id")
        void on(Keyed event) {
            HEARD.add(event);
        }
    }

    @Test
    void aKeyThatHasBeenCompiledStillTakesOtherClassesAndValues() {
        List<Keyed> events = new ArrayList<>(Collections.nCopies(300, new Numbered(1)));
        events.addAll(List.of(new Named("a"), new Numbered(null), new Numbered(2)));

        onBus(runner.withBean(ByAnyId.class), bus -> {
            events.forEach(bus::publishAsync);
            drain(bus);
        });

        assertThat(failures).isEmpty();
        assertThat(HEARD).containsExactlyInAnyOrderElementsOf(events);
    }

    @Test
    void attributesThatCannotWorkStopStartUp() {
        assertRefused(runner.withBean(Ordered.class), "@Order", "priority");
        assertRefused(runner.withBean(DurableAndAsync.class), "Remove @Async");
        assertRefused(runner.withBean(KeyedAndAsync.class), "Remove @Async");
        assertRefused(runner.withBean(Misspelt.class), "#ordr", "order");
        assertRefused(runner.withBean(MisspeltProperty.class), "'di', which Placed does not have", "[id]");
        assertRefused(runner.withBean(BareProperty.class), "Write event.id");
        assertRefused(runner.withBean(Malformed.class), "condition is malformed");
        assertRefused(runner.withBean(RetriesForNothing.class), "durable = true");
    }

    static class Slow {
        final CountDownLatch gate = new CountDownLatch(1);

        @LifecycleHandler(afterCommit = true, owner = "slow")
        void on(Placed order) throws InterruptedException {
            HEARD.add(order);
            gate.await();
        }
    }

    @Test
    void theDurationIsThatOfTheMethodAndNotOfHoldingItsEventBack() {
        withTransactions()
                .withBean(Slow.class)
                .withBean(SimpleMeterRegistry.class)
                .withPropertyValues("lifecycle.bus.time-handlers=true")
                .run(context -> {
                    Timer timer = context.getBean(MeterRegistry.class)
                            .get("lifecycle.handler.duration")
                            .tag("owner", "slow")
                            .timer();

                    context.getBean(TransactionTemplate.class)
                            .executeWithoutResult(status -> context.publishEvent(new Placed(1)));
                    Waits.until(() -> !HEARD.isEmpty());
                    assertThat(timer.count()).isZero();
                    context.getBean(Slow.class).gate.countDown();
                    drain(context.getBean(LifecycleBus.class));

                    assertThat(timer.count()).isEqualTo(1);
                });
    }
}

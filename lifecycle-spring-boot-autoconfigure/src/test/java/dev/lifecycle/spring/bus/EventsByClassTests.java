package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.EventName;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ModuleLoad;
import dev.lifecycle.spring.LifecycleHandler;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.EventListener;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.core.ResolvableType;
import org.springframework.core.ResolvableTypeProvider;
import org.springframework.core.annotation.Order;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;

class EventsByClassTests extends BusContextFixture {

    sealed interface OrderEvent {
        int id();
    }

    record Placed(int id) implements OrderEvent {}

    @EventName("order.paid")
    record Paid(int id) implements OrderEvent {}

    static class Refunded extends ApplicationEvent {
        private static final long serialVersionUID = 1L;

        Refunded() {
            super("shop");
        }
    }

    static class Orders {
        @LifecycleHandler
        void any(OrderEvent event) {
            HEARD.add(event);
        }

        @LifecycleHandler
        void refunded(Refunded event) {
            HEARD.add("refund");
        }

        @LifecycleHandler("order")
        void named(Object payload, String event) {
            HEARD.add(event);
        }
    }

    @Test
    void handlersHearTheBusAndSpringAlikeAndTheMulticasterStaysSprings() {
        runner.withBean(Orders.class).run(context -> {
            context.getBean(Emitter.class).publish(new Placed(1));
            context.publishEvent(new Paid(1));
            context.publishEvent(new Refunded());
            context.publishEvent(
                    new PayloadApplicationEvent<>(this, new Placed(2), ResolvableType.forClass(Object.class)));

            assertThat(HEARD).containsExactly(new Placed(1), new Paid(1), "order.paid", "refund", new Placed(2));
            assertThat(context.getBean(ApplicationEventMulticaster.class))
                    .isExactlyInstanceOf(SimpleApplicationEventMulticaster.class);
        });
    }

    static class NotMoved {
        @EventListener
        void plain(Placed event) {
            HEARD.add("plain");
        }

        @EventListener
        @Order(1)
        void ordered(Placed event) {
            HEARD.add("ordered");
        }
    }

    @Test
    void handlersRunBetweenSpringsOrderedListenersAndItsOthers() {
        runner.withBean(NotMoved.class).withBean(Orders.class).run(context -> context.publishEvent(new Placed(1)));

        assertThat(HEARD).containsExactly("ordered", new Placed(1), "plain");
    }

    static class RecordingMulticaster extends SimpleApplicationEventMulticaster {

        Collection<ApplicationListener<?>> listenersOf(Object payload) {
            var event = new PayloadApplicationEvent<>(this, payload);
            return getApplicationListeners(event, event.getResolvableType());
        }
    }

    @Test
    void anEventPassesThroughTheBusOnlyOnceItHasAHandlerAndThenOnThePublishersThread() {
        var multicaster = new RecordingMulticaster();
        multicaster.setTaskExecutor(task -> new Thread(task).start());
        runner.withBean("applicationEventMulticaster", RecordingMulticaster.class, () -> multicaster)
                .run(context -> {
                    assertThat(multicaster.listenersOf(new Placed(1))).noneMatch(SpringEventRelay.class::isInstance);

                    context.getBean(LifecycleBus.class).on(Placed.class, placed -> HEARD.add(Thread.currentThread()));
                    context.publishEvent(new Placed(1));

                    assertThat(HEARD).containsExactly(Thread.currentThread());
                });
    }

    record EarlyPublisher(ApplicationEventPublisher events) implements InitializingBean, SmartInitializingSingleton {
        @Override
        public void afterPropertiesSet() {
            events.publishEvent(new Placed(1));
        }

        @Override
        public void afterSingletonsInstantiated() {
            events.publishEvent(new Placed(2));
        }
    }

    @Test
    void eventsFromBeforeTheHandlersWereRegisteredAreKept() {
        runner.withBean(EarlyPublisher.class)
                .withBean(Orders.class)
                .run(context -> assertThat(HEARD).containsExactly(new Placed(1), new Placed(2)));
    }

    @Test
    void aChildContextsEventIsHeardOnce() {
        runner.run(parent -> new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(BusAutoConfiguration.class))
                .withParent(parent)
                .withBean(Orders.class)
                .run(child -> child.publishEvent(new Placed(1))));

        assertThat(HEARD).containsExactly(new Placed(1));
    }

    static class Chain {
        @LifecycleHandler
        List<Object> placed(Placed placed) {
            return List.of(new Paid(placed.id()), "text");
        }

        @LifecycleHandler
        Flux<Integer> paid(Paid paid) {
            return Flux.just(1, 2);
        }

        @EventListener({String.class, Integer.class})
        void bySpring(Object event) {
            HEARD.add(event);
        }
    }

    @Test
    void resultsArePublishedAsFurtherEvents() {
        onBus(runner.withBean(Chain.class), bus -> bus.publish(new Placed(1)));

        assertThat(HEARD).containsExactly(1, 2, "text");
    }

    static class Checks {
        @LifecycleHandler(priority = 1, afterCommit = true)
        void receipt(Paid paid) {
            HEARD.add(paid);
            throw new IllegalStateException("no paper");
        }

        @LifecycleHandler(condition = "#paid.id < 0")
        void refuse(Paid paid) {
            throw new SecurityException();
        }
    }

    @Test
    void aFailureRollsThePublishersTransactionBackUnlessItComesAfterTheCommit() {
        withTransactions().withBean(Checks.class).run(context -> {
            var transactions = context.getBean(TransactionTemplate.class);

            assertThatThrownBy(() -> transactions.executeWithoutResult(status -> context.publishEvent(new Paid(-1))))
                    .isInstanceOf(SecurityException.class);
            transactions.executeWithoutResult(status -> context.publishEvent(new Paid(1)));
        });

        assertThat(HEARD).containsExactly(new Paid(1));
        assertThat(failures).singleElement().asString().contains("no paper");
    }

    static class Created<T> {}

    static class OrderCreated extends Created<Placed> {}

    static class TextCreated extends Created<String> {}

    record Changed<T>(T value) implements ResolvableTypeProvider {
        @Override
        public ResolvableType getResolvableType() {
            return ResolvableType.forClassWithGenerics(Changed.class, value.getClass());
        }
    }

    static class Generics {
        @LifecycleHandler
        void created(Created<? extends OrderEvent> event) {
            HEARD.add("order created");
        }

        @LifecycleHandler
        void changed(Changed<String> event) {
            HEARD.add(event.value());
        }

        @LifecycleHandler
        void anyChange(Changed<?> event) {
            HEARD.add("change");
        }
    }

    record Erased<T>(T value) {}

    static class Undecidable {
        @LifecycleHandler
        void on(Erased<String> event) {}
    }

    @Test
    void aGenericEventIsMatchedByItsTypeArgumentOrRefused() {
        runner.withBean(Generics.class).run(context -> {
            Stream.of(new OrderCreated(), new TextCreated(), new Changed<>(1), new Changed<>("tea"))
                    .forEach(context::publishEvent);

            assertThat(HEARD).containsExactly("order created", "change", "change", "tea");
            assertThatThrownBy(() -> context.publishEvent(new Created<Placed>()))
                    .hasMessageContainingAll("Generics.created", "ResolvableTypeProvider");
        });
        assertRefused(runner.withBean(Undecidable.class), "does not know its type argument");
    }

    static class Standard {
        @LifecycleHandler
        void loaded(ModuleLoad load, String event) {
            HEARD.add(event);
        }
    }

    @Test
    void thePayloadOfAStandardHookStillMeansThatHook() {
        onBus(runner.withBean(Standard.class), bus -> {
            bus.emitSync(Hooks.MODULE_LOAD, new ModuleLoad("Shop", true));

            assertThat(HEARD).containsExactly("module.load");
        });
    }
}

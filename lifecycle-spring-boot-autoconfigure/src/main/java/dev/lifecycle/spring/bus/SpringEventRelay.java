package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.internal.Transactions;
import java.lang.reflect.Modifier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.core.ResolvableType;

/**
 * Passes the events of Spring's {@code publishEvent} to the handlers by class. It is one ordinary listener. The
 * multicaster remembers for each type whether a listener wants it, so an event that has no handler costs nothing more.
 * A child context's events reach its parent's listeners, so only the context that has the bus relays them.
 */
final class SpringEventRelay implements GenericApplicationListener {

    private static final boolean REACTIVE_TRANSACTIONS = Transactions.AVAILABLE && AsyncResults.REACTOR;

    private final ConfigurableApplicationContext context;
    private volatile Supplier<@Nullable BusContainer> bus;
    private volatile boolean filtering;

    /**
     * Creates one that passes on all of the application's events until {@link #beginFiltering}.
     *
     * @param bus may create the bus; it gives null if the bus is a parent context's
     */
    SpringEventRelay(ConfigurableApplicationContext context, Supplier<@Nullable BusContainer> bus) {
        this.context = context;
        this.bus = bus;
    }

    void passTo(@Nullable BusContainer container) {
        bus = () -> container;
    }

    void beginFiltering() {
        filtering = true;
        BusContainer container = bus.get();
        if (container != null) {
            container.onClassHandlerAdded(this::haveMulticasterAskAgain);
        }
        haveMulticasterAskAgain();
    }

    /** Adding a listener again does not double it, and makes the multicaster forget its answers. */
    private void haveMulticasterAskAgain() {
        context.addApplicationListener(this);
    }

    @Override
    public boolean supportsEventType(ResolvableType eventType) {
        boolean wrapped = PayloadApplicationEvent.class.isAssignableFrom(eventType.toClass());
        Class<?> type = (wrapped ? eventType.as(PayloadApplicationEvent.class).getGeneric() : eventType).toClass();
        if (!filtering) {
            // Spring's own start-up events would have the bus created earlier than any bean needs it.
            return !isSprings(type);
        }
        BusContainer container = bus.get();
        // An event can declare a wider type than its class, and then only the event itself can tell.
        return container != null
                && (type == Object.class || Modifier.isAbstract(type.getModifiers()) || container.mayBeHeard(type));
    }

    /** A handler needs the publisher's transaction, also where the multicaster has an executor. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        BusContainer container = container();
        if (container == null) {
            return;
        }
        Object payload = event instanceof PayloadApplicationEvent<?> wrapper ? wrapper.getPayload() : event;
        Runnable relaying = () -> container.relay(payload);
        if (REACTIVE_TRANSACTIONS && isSprings(payload.getClass())) {
            Runnable plain = relaying;
            relaying = () -> NonBlockingCalls.allow(plain);
        }
        if (!REACTIVE_TRANSACTIONS || !ReactiveCommit.triggerInSourceOf(event, container.engine(), relaying)) {
            relaying.run();
        }
    }

    private static boolean isSprings(Class<?> type) {
        return type.getName().startsWith("org.springframework.");
    }

    private @Nullable BusContainer container() {
        try {
            return bus.get();
        } catch (BeanCurrentlyInCreationException eventOfABeanThatTheBusNeeds) {
            return null;
        }
    }
}

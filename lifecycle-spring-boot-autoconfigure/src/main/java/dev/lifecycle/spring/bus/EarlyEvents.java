package dev.lifecycle.spring.bus;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.spring.internal.Commit;
import dev.lifecycle.spring.internal.Transactions;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.PriorityOrdered;

/**
 * Makes a bus bean, the application's own too, keep its events until the annotated handlers are registered. That includes
 * those of Spring's {@code publishEvent}.
 */
final class EarlyEvents implements BeanPostProcessor, PriorityOrdered {

    /** By engine, which a test's spy shares with the bus that it replaces. */
    @GuardedBy("this")
    private final Map<BusEngine, BusContainer> keeping = new HashMap<>();

    private final SpringEventRelay relay;

    @GuardedBy("this")
    private boolean over;

    EarlyEvents(ConfigurableApplicationContext context) {
        MockedBus.installIfMocked(context);
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        // No post-processor sees a bus that exists already, such as one from registerSingleton.
        for (String name : beans.getSingletonNames()) {
            if (beans.containsSingleton(name) && beans.getSingleton(name) instanceof LifecycleBus bus) {
                keep(bus);
            }
        }
        relay = new SpringEventRelay(context, () -> containerOf(MockedBus.realBus(beans)));
        context.addApplicationListener(relay);
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof LifecycleBus bus) {
            keep(bus);
        }
        return bean;
    }

    private synchronized void keep(LifecycleBus bus) {
        if (!over && !BusEngine.isMock(bus)) {
            BusContainer container = keeping.computeIfAbsent(BusEngine.of(bus), engine -> new BusContainer(bus));
            if (Transactions.AVAILABLE) {
                container.findTransactionsWith(Commit::ofCurrentTransaction);
                TransactionBackpressure.applyTo(bus);
            }
        }
    }

    private synchronized @Nullable BusContainer containerOf(LifecycleBus bus) {
        return keeping.get(BusEngine.of(bus));
    }

    /** Hands over the bus that gets the handlers, and lets any other go. Null for the bus of a parent context. */
    synchronized @Nullable BusContainer handOver(LifecycleBus bus) {
        over = true;
        BusContainer chosen = keeping.remove(BusEngine.of(bus));
        keeping.values().forEach(other -> other.register(() -> {}));
        keeping.clear();
        relay.passTo(chosen);
        return chosen;
    }

    /** Ends the time in which every event of the application is kept, whether or not it has a handler. */
    void handlersRegistered() {
        relay.beginFiltering();
    }

    /** Early, since another post-processor may depend on a bean that uses the bus. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}

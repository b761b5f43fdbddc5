package dev.lifecycle.spring.bus;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.spring.internal.Commit;
import dev.lifecycle.spring.internal.Transactions;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.SingletonBeanRegistry;
import org.springframework.core.PriorityOrdered;

/** Makes a bus bean, the application's own too, keep its events until the annotated handlers are registered. */
final class EarlyEvents implements BeanPostProcessor, BeanFactoryAware, PriorityOrdered {

    @GuardedBy("this")
    private final Map<LifecycleBus, BusContainer> keeping = new HashMap<>();

    @GuardedBy("this")
    private boolean over;

    /** No post-processor sees a bus that exists already, such as one from {@code registerSingleton}. */
    @Override
    public void setBeanFactory(BeanFactory beans) {
        if (beans instanceof SingletonBeanRegistry singletons) {
            for (String name : singletons.getSingletonNames()) {
                if (singletons.containsSingleton(name) && singletons.getSingleton(name) instanceof LifecycleBus bus) {
                    keep(bus);
                }
            }
        }
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof LifecycleBus bus) {
            keep(bus);
        }
        return bean;
    }

    private synchronized void keep(LifecycleBus bus) {
        if (!over) {
            BusContainer container = keeping.computeIfAbsent(bus, BusContainer::new);
            if (Transactions.AVAILABLE) {
                container.findTransactionsWith(Commit::ofCurrentTransaction);
                TransactionBackpressure.applyTo(bus);
            }
        }
    }

    /** Hands over the bus that gets the handlers, and lets any other go. Null for the bus of a parent context. */
    synchronized @Nullable BusContainer handOver(LifecycleBus bus) {
        over = true;
        BusContainer chosen = keeping.remove(bus);
        for (BusContainer other : keeping.values()) {

            other.register(() -> {});
        }
        keeping.clear();
        return chosen;
    }

    /** Early, since another post-processor may depend on a bean that uses the bus. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}

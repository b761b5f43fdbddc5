package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.hooks.internal.CoreHooks;
import dev.lifecycle.internal.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanNameAware;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ApplicationContextEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.ContextStartedEvent;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/**
 * Ends start-up, and shuts the bus down in two steps. When Spring's executors have stopped, it drains the bus while the
 * beans that handlers use still work. When the executors have been destroyed, it closes the bus and removes the handlers.
 */
final class BusLifecycle
        implements SmartLifecycle,
                SmartInitializingSingleton,
                BeanNameAware,
                ApplicationListener<ApplicationContextEvent> {

    /** Stops after the web server and Spring's executors, whose work may trigger events until it ends. */
    static final int PHASE = ExecutorConfigurationSupport.DEFAULT_PHASE - 1;

    private static final Logger log = LoggerFactory.getLogger(BusLifecycle.class);

    private final LifecycleBus bus;
    private final CoreHooks coreHooks;
    private final Duration drainTimeout;
    private final ConfigurableApplicationContext context;
    private final AtomicBoolean running = new AtomicBoolean();
    private String beanName = "";
    private volatile boolean refreshed;
    private volatile boolean closing;
    private volatile boolean drained = true;

    BusLifecycle(LifecycleBus bus, CoreHooks coreHooks, Duration drainTimeout, ConfigurableApplicationContext context) {
        this.bus = bus;
        this.coreHooks = coreHooks;
        this.drainTimeout = drainTimeout;
        this.context = context;
    }

    @Override
    public void setBeanName(String beanName) {
        this.beanName = beanName;
    }

    /** A start-up that fails before the lifecycle beans start goes straight to destruction, with no stop. */
    @Override
    public void afterSingletonsInstantiated() {
        running.set(true);
        Destruction.before(context, beanName, () -> {
            closing = true;
            stop();
            bus.close(drained ? drainTimeout : Duration.ZERO);
            BusEngine.of(bus).endShutdown();
        });
    }

    @Override
    public void onApplicationEvent(ApplicationContextEvent event) {
        if (!event.getApplicationContext().equals(context)) {
            return;
        }
        if (event instanceof ContextRefreshedEvent || event instanceof ContextStartedEvent) {
            refreshed = true;
            coreHooks.endStartup(null);
        } else if (event instanceof ContextClosedEvent) {
            closing = true;
            BusEngine.of(bus).beginShutdown();
            Destruction.afterExecutors(context, beanName);
            coreHooks.beginShutdown();
        }
    }

    @Override
    public void start() {
        if (!running.getAndSet(true)) {
            coreHooks.beginStartup();
        }
    }

    @Override
    public void stop(Runnable callback) {
        Runnable stopping = () -> {
            try {
                stop();
            } finally {
                callback.run();
            }
        };
        Threads.named("bus-drain").newThread(stopping).start();
    }

    @Override
    public void stop() {
        if (!running.getAndSet(false)) {
            return;
        }
        long began = System.nanoTime();
        // Spring tells its beans of a failed start-up only by stopping them, and not why.
        coreHooks.endStartup(
                refreshed
                        ? null
                        : new IllegalStateException("The application failed to start; its log has the cause."));
        coreHooks.beginShutdown();
        boolean forGood = closing || !refreshed;
        int queued = bus.statistics().queuedEvents();
        if (forGood) {
            BusEngine.of(bus).cancelTasks(drainTimeout);
        }
        if (bus.awaitIdle(drainTimeout.minus(since(began)))) {
            log.info(
                    "The bus drained {} queued events in {} ms",
                    queued,
                    since(began).toMillis());
        } else {
            String problem = "The bus did not drain within " + drainTimeout.toMillis() + " ms";
            log.warn("{}; {} events were queued when it began", problem, queued);
            coreHooks.released(0, List.of(), new TimeoutException(problem));
            if (forGood) {
                bus.close(Duration.ZERO); // interrupts what is stuck, before the beans that it uses stop
            }
        }
        coreHooks.endShutdown();
        drained = bus.awaitIdle(drainTimeout.minus(since(began)));
    }

    @Override
    public boolean isRunning() {
        return running.get();
    }

    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }
}

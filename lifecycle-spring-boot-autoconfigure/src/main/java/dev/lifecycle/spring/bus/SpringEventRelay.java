package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusContainer;
import java.lang.reflect.Modifier;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.core.ResolvableType;

/**
 * Passes the events of Spring's {@code publishEvent} to the handlers by class. It is one ordinary listener. The
 * multicaster remembers for each type whether a listener wants it, so an event that has no handler costs nothing more.
 */
final class SpringEventRelay implements GenericApplicationListener {

    private final LifecycleBus bus;
    private final BusContainer container;

    private SpringEventRelay(LifecycleBus bus, BusContainer container) {
        this.bus = bus;
        this.container = container;
    }

    static void install(ConfigurableApplicationContext context, LifecycleBus bus, BusContainer container) {
        var relay = new SpringEventRelay(bus, container);
        // Adding a listener again does not double it, and makes the multicaster forget its answers.
        container.onClassHandlerAdded(() -> context.addApplicationListener(relay));
        context.addApplicationListener(relay);
    }

    @Override
    public boolean supportsEventType(ResolvableType eventType) {
        if (!PayloadApplicationEvent.class.isAssignableFrom(eventType.toClass())) {
            return container.mayBeHeard(eventType.toClass());
        }
        Class<?> payload =
                eventType.as(PayloadApplicationEvent.class).getGeneric().resolve();
        // An event may declare a wider type than its class, which then decides.
        return payload == null || Modifier.isAbstract(payload.getModifiers()) || container.mayBeHeard(payload);
    }

    /** A handler needs the publisher's transaction, also where the multicaster has an executor. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        Object payload = event instanceof PayloadApplicationEvent<?> wrapper ? wrapper.getPayload() : event;
        container.relay(payload);
    }
}

package dev.lifecycle.spring.bus;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.bus.internal.SubscriptionSettings;
import dev.lifecycle.internal.Baggage;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.internal.BeanMethod;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ConfigurableApplicationContext;

/** One annotated method on the bus. It can be registered and removed any number of times. */
final class MethodHandler implements Handler<@Nullable Object>, BusContainer.BeanHandler, BusContainer.Wrapper {

    private final BeanMethod<LifecycleHandler> method;
    private final List<Hook<?>> hooks;
    private final String owner;
    private final String defaultId;
    private final SubscriptionSettings settings;
    private final BusEngine engine;
    private final BusContainer container;
    private final ApplicationEventPublisher publisher;
    private final boolean once;
    private final boolean returnsBeforeItRuns;

    @GuardedBy("this")
    private List<Registration> registrations = List.of();

    @GuardedBy("this")
    private boolean retired;

    MethodHandler(
            BeanMethod<LifecycleHandler> method,
            String owner,
            BusEngine engine,
            BusContainer container,
            ConfigurableApplicationContext context) {
        this.method = method;
        this.hooks = HandlerSignature.hooksOf(method, context.getEnvironment());
        // With the parameter, since overloads of one method are common.
        this.defaultId = owner + "." + method.name() + "("
                + (takesPayload() ? HandlerSignature.payloadOf(method).getSimpleName() : "") + ")";
        var attributes = new HandlerAttributes(method, defaultId, context);
        this.returnsBeforeItRuns = attributes.returnsBeforeItRuns();
        this.settings = attributes.settings(hooks.isEmpty() ? GenericEvents.of(method) : null);
        this.owner = owner;
        this.engine = engine;
        this.container = container;
        this.publisher = context;
        this.once = method.annotation().once();
    }

    String owner() {
        return owner;
    }

    @Override
    public String defaultId() {
        return defaultId;
    }

    @Override
    public boolean isOnce() {
        return once;
    }

    @Override
    public boolean takesPayload() {
        return method.method().getParameterCount() > 0;
    }

    @Override
    public boolean returnsBeforeItRuns() {
        return returnsBeforeItRuns;
    }

    synchronized void register() {
        unregister();
        if (!retired) {
            registrations = hooks.isEmpty()
                    ? List.of(engine.subscribe(HandlerSignature.payloadOf(method), owner, settings, this))
                    : engine.subscribe(hooks, owner, settings, this);
        }
    }

    @GuardedBy("this")
    private void unregister() {
        registrations.forEach(Registration::close);
        registrations = List.of();
    }

    /** Removes the handler for good, as its bean is about to be destroyed. */
    synchronized void destroy() {
        registrations.forEach(container::closeAtShutdown);
        registrations = List.of();
        retired = true;
    }

    /** Removes the handler for good. True for the first call. */
    private synchronized boolean retire() {
        boolean first = !retired;
        retired = true;
        unregister();
        return first;
    }

    @Override
    public Handler<@Nullable Object> shortcut() {
        Handler<@Nullable Object> direct = method.direct();
        return direct != null && !once && method.method().getReturnType() == void.class ? direct : this;
    }

    @Override
    public @Nullable Object handle(@Nullable Object payload, String event) throws Exception {
        // Not the bus's own once: this one spans several names, and a rolled-back event does not use it up.
        if (once && !retire()) {
            return null;
        }
        Object result = method.invokeWithUpToTwo(payload, event);
        if (result == null) {
            return null;
        }
        if (!hooks.isEmpty()) {
            CompletableFuture<?> started = AsyncResults.toFuture(result);
            return started != null ? started : result;
        }
        Map<String, String> baggage = Baggage.current();
        CompletableFuture<?> started = AsyncResults.forEach(
                result, later -> Baggage.run(baggage, () -> NonBlockingCalls.allow(() -> publishResult(later))));
        if (started == null) {
            publishResult(result);
        }
        return started;
    }

    /** What {@code @EventListener} does with a result. */
    private void publishResult(Object result) {
        if (result instanceof Object[] events) {
            publishResult(Arrays.asList(events));
        } else if (result instanceof Collection<?> events) {
            events.stream().filter(Objects::nonNull).forEach(publisher::publishEvent);
        } else {
            publisher.publishEvent(result);
        }
    }
}

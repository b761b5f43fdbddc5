package dev.lifecycle.spring.bus;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.OwnerScope;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.internal.BeanMethod;
import dev.lifecycle.spring.internal.Transactions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One annotated method on the bus. It can be registered and removed any number of times. */
final class MethodHandler implements Handler<@Nullable Object>, BusContainer.BeanHandler, BusContainer.Wrapper {

    private final BeanMethod<LifecycleHandler> method;
    private final List<Hook<?>> hooks;
    private final OwnerScope owner;
    private final BusContainer container;
    private final boolean once;

    @GuardedBy("this")
    private List<Registration> registrations = List.of();

    @GuardedBy("this")
    private boolean retired;

    MethodHandler(BeanMethod<LifecycleHandler> method, List<Hook<?>> hooks, OwnerScope owner, BusContainer container) {
        this.method = method;
        this.hooks = hooks;
        this.owner = owner;
        this.container = container;
        this.once = method.annotation().once();
        if (isAfterCommit() && !Transactions.AVAILABLE) {
            throw method.refuse(
                    "It is marked afterCommit, but the application has no transactions.",
                    "Add spring-tx, or remove afterCommit.");
        }
    }

    String owner() {
        return owner.name();
    }

    boolean isAfterCommit() {
        return method.annotation().afterCommit();
    }

    synchronized void register() {
        unregister();
        if (!retired) {
            Handler<@Nullable Object> handler = isAfterCommit() ? new AfterCommit(container, owner(), this) : this;
            int priority = method.annotation().priority();
            registrations = hooks.stream()
                    .map(hook -> owner.register(hook, priority, handler))
                    .toList();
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
        retire();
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
        CompletableFuture<?> started = AsyncResults.toFuture(result);
        return started != null ? started : result;
    }
}

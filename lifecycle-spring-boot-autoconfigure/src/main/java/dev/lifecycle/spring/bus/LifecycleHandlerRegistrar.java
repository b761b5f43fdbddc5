package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.hooks.internal.CoreHooks;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.internal.AnnotatedHandlers;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import dev.lifecycle.spring.internal.BeanMethod;
import dev.lifecycle.spring.internal.Commit;
import dev.lifecycle.spring.internal.PluginNames;
import dev.lifecycle.spring.internal.Transactions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/** Puts the {@link LifecycleHandler} methods on the bus once the singletons exist, which begins start-up. */
final class LifecycleHandlerRegistrar implements AnnotatedHandlers, SmartInitializingSingleton {

    private final LifecycleBus bus;
    private final AnnotatedMethods methods;
    private final EarlyEvents earlyEvents;
    private final CoreHooks coreHooks;
    private final ConfigurableApplicationContext context;
    private volatile List<MethodHandler> handlers = List.of();

    LifecycleHandlerRegistrar(
            LifecycleBus bus,
            AnnotatedMethods methods,
            EarlyEvents earlyEvents,
            CoreHooks coreHooks,
            ConfigurableApplicationContext context) {
        this.bus = bus;
        this.methods = methods;
        this.earlyEvents = earlyEvents;
        this.coreHooks = coreHooks;
        this.context = context;
    }

    @Override
    public void restore(String owner) {
        handlers.stream().filter(handler -> handler.owner().equals(owner)).forEach(MethodHandler::register);
    }

    @Override
    public void afterSingletonsInstantiated() {
        BusContainer own = earlyEvents.handOver(bus);
        BusContainer container = own != null ? own : new BusContainer(bus);
        Runnable deliverEarlyEvents = container.register(() -> {
            handlers = discover(container);
            handlers.forEach(MethodHandler::register);
        });
        if (own == null && Transactions.AVAILABLE) {
            container.findTransactionsWith(Commit::ofCurrentTransaction);
        }
        NonBlockingCalls.guard(BusEngine.of(bus), context);
        earlyEvents.handlersRegistered();
        if (own != null) {
            coreHooks.beginStartup();
            coreHooks.stage("discovery");
        }
        deliverEarlyEvents.run();
    }

    private List<MethodHandler> discover(BusContainer container) {
        Environment environment = context.getEnvironment();
        Map<String, List<MethodHandler>> byBean = new LinkedHashMap<>();
        for (BeanMethod<LifecycleHandler> method : methods.find(LifecycleHandler.class)) {
            String named = method.resolve(method.annotation().owner(), environment);
            String owner = named.isBlank() ? PluginNames.of(context, method.beanName()) : named;
            var handler = new MethodHandler(method, owner, BusEngine.of(bus), container, context);
            byBean.computeIfAbsent(method.beanName(), name -> new ArrayList<>()).add(handler);
        }
        byBean.forEach((bean, own) -> Destruction.before(context, bean, () -> own.forEach(MethodHandler::destroy)));
        return byBean.values().stream().flatMap(List::stream).toList();
    }
}

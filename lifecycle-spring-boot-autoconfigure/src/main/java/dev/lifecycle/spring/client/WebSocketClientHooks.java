package dev.lifecycle.spring.client;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.ClientWsConnect;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.internal.ClientHooks;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.spring.internal.Backpressure;
import dev.lifecycle.spring.internal.Secrets;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AbstractAdvisingBeanPostProcessor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.reactive.socket.client.WebSocketClient;
import reactor.core.publisher.Mono;

/** Fires {@code client.ws.connect} for each {@code WebSocketClient} bean, through a proxy of the bean's own class. */
@SuppressWarnings("serial") // Only its superclass is meant to be serialized.
final class WebSocketClientHooks extends AbstractAdvisingBeanPostProcessor {

    private static final Logger log = LoggerFactory.getLogger(WebSocketClientHooks.class);

    private final ObjectProvider<LifecycleBus> bus;

    /** The bus is looked up late, so that it is not made before the other post-processors. */
    WebSocketClientHooks(ObjectProvider<LifecycleBus> bus) {
        this.bus = bus;
        var onExecute = new NameMatchMethodPointcutAdvisor((MethodInterceptor) this::intercept);
        onExecute.setMappedName("execute");
        this.advisor = onExecute;
        setProxyTargetClass(true);
    }

    @Override
    protected boolean isEligible(Class<?> type) {
        if (!WebSocketClient.class.isAssignableFrom(type)) {
            return false;
        }
        boolean extensible = !Modifier.isFinal(type.getModifiers())
                && !type.isSealed()
                && Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS))
                        .map(method -> method.getModifiers())
                        .noneMatch(flags ->
                                Modifier.isFinal(flags) && !Modifier.isStatic(flags) && !Modifier.isPrivate(flags));
        if (!extensible) {
            log.warn("{} will not fire client.ws.connect, because it or one of its methods is final", type.getName());
        }
        return extensible;
    }

    private @Nullable Object intercept(MethodInvocation call) throws Throwable {
        @Nullable Object[] arguments = call.getArguments();
        int last = arguments.length - 1;
        // A client that delegates to another bean has wrapped the handler already.
        if (last < 1
                || !(arguments[0] instanceof URI url)
                || !(arguments[last] instanceof WebSocketHandler handler)
                || handler instanceof Observed) {
            return call.proceed();
        }
        HookMarks atCall = HookMarks.current();
        arguments[last] = new Observed(new ClientHooks(bus.getObject()), url, handler, atCall);
        Object result = call.proceed();
        // The handler runs on an event loop, where only the subscriber's context can tell who subscribed.
        return result instanceof Mono<?> execution
                ? execution.contextWrite(context -> {
                    HookMarks marks = ReactiveMarks.of(context);
                    return marks == HookMarks.NONE ? context : context.put(HookMarks.CONTEXT_KEY, marks);
                })
                : result;
    }

    private record Observed(ClientHooks hooks, URI url, WebSocketHandler handler, HookMarks atCall)
            implements WebSocketHandler {

        @Override
        public List<String> getSubProtocols() {
            return handler.getSubProtocols();
        }

        @Override
        public Mono<Void> handle(WebSocketSession session) {
            return Mono.deferContextual(context ->
                    ReactiveMarks.of(context).plus(atCall).has(HookMarks.CLIENT)
                            ? handler.handle(session)
                            : Backpressure.after(
                                    hooks.announce(
                                            Hooks.CLIENT_WS_CONNECT, () -> new ClientWsConnect(Secrets.inUrl(url))),
                                    () -> handler.handle(session)));
        }
    }
}

package dev.lifecycle.spring.server;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ServerWebSocketConnect;
import dev.lifecycle.hooks.ServerWebSocketDisconnect;
import dev.lifecycle.spring.internal.Backpressure;
import dev.lifecycle.spring.internal.PluginNames;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.socket.CloseStatus;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.reactive.socket.server.support.WebSocketHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Fires the WebSocket hooks. It stands before the application's own adapter, which still makes the handshake. */
final class WebSocketHooks implements HandlerAdapter, Ordered {

    private final LifecycleBus bus;
    private final ConfigurableListableBeanFactory beans;
    private final SingletonSupplier<List<HandlerAdapter>> otherAdapters;

    WebSocketHooks(LifecycleBus bus, ConfigurableListableBeanFactory beans) {
        this.bus = bus;
        this.beans = beans;
        this.otherAdapters = SingletonSupplier.of(() -> beans.getBeanProvider(HandlerAdapter.class)
                .orderedStream()
                .filter(adapter -> !(adapter instanceof WebSocketHooks))
                .toList());
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof WebSocketHandler && adapterOf(handler) instanceof WebSocketHandlerAdapter;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        ServerHttpRequest request = exchange.getRequest();
        request.getAttributes().put(ReactiveRequestHooks.UPGRADING, true);
        var observed = new Observed(
                (WebSocketHandler) handler,
                ReactiveRequestHooks.pathOf(request),
                ReactiveRequestHooks.clientIpOf(request));
        return requireNonNull(adapterOf(handler))
                .handle(exchange, observed)
                .doOnError(refusal -> request.getAttributes().remove(ReactiveRequestHooks.UPGRADING));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private @Nullable HandlerAdapter adapterOf(Object handler) {
        return otherAdapters.obtain().stream()
                .filter(adapter -> adapter.supports(handler))
                .findFirst()
                .orElse(null);
    }

    @SuppressWarnings("ReferenceEquality")
    private String ownerOf(WebSocketHandler handler) {
        return Arrays.stream(beans.getBeanNamesForType(WebSocketHandler.class))
                .filter(name -> beans.getSingleton(name) == handler)
                .findFirst()
                .map(name -> PluginNames.of(beans, name))
                .orElse(LifecycleBus.DEFAULT_OWNER);
    }

    /** The handler of one connection. */
    private final class Observed implements WebSocketHandler {
        private final WebSocketHandler handler;
        private final String path;
        private final String clientIp;
        private final String owner;
        private volatile @Nullable Throwable error;

        Observed(WebSocketHandler handler, String path, String clientIp) {
            this.handler = handler;
            this.path = path;
            this.clientIp = clientIp;
            this.owner = ownerOf(handler);
        }

        @Override
        public List<String> getSubProtocols() {
            return handler.getSubProtocols();
        }

        @Override
        public Mono<Void> handle(WebSocketSession session) {
            CompletableFuture<Void> room = bus.hasHandlers(Hooks.SERVER_WEBSOCKET_CONNECT)
                    ? bus.fireWhenRoom(
                            Hooks.SERVER_WEBSOCKET_CONNECT, new ServerWebSocketConnect(path, owner, clientIp))
                    : CompletableFuture.allOf();
            // The socket's end and not the handler's, since a handler that only sends may never notice it.
            session.closeStatus()
                    .onErrorComplete()
                    .defaultIfEmpty(CloseStatus.NO_CLOSE_FRAME)
                    .subscribe(this::announceClose);
            return Backpressure.after(room, () -> Mono.defer(() -> handler.handle(session)))
                    .onErrorMap(this::keep);
        }

        /** Spring writes the URL with its query into the error that it is given, so it must not get the payload's. */
        private Throwable keep(Throwable failure) {
            if (!bus.hasHandlers(Hooks.SERVER_WEBSOCKET_DISCONNECT)) {
                return failure;
            }
            error = failure;
            return new IllegalStateException("The WebSocket handler of " + path + " failed", failure);
        }

        private void announceClose(CloseStatus status) {
            if (bus.hasHandlers(Hooks.SERVER_WEBSOCKET_DISCONNECT)) {
                String text = status.getReason();
                String reason = status.getCode() + (StringUtils.hasText(text) ? " " + text : "");
                bus.fireWhenRoom(
                        Hooks.SERVER_WEBSOCKET_DISCONNECT, new ServerWebSocketDisconnect(path, owner, reason, error));
            }
        }
    }
}

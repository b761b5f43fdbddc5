package dev.lifecycle.spring.server;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ServerRequestReceived;
import dev.lifecycle.hooks.ServerResponseSent;
import dev.lifecycle.spring.internal.Backpressure;
import dev.lifecycle.spring.internal.Secrets;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.adapter.ForwardedHeaderTransformer;
import org.springframework.web.server.adapter.HttpWebHandlerAdapter;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/** Fires the request hooks around WebFlux as a whole: a filter would end before an error has become a status. */
final class ReactiveRequestHooks implements HttpHandlerDecoratorFactory, Ordered {

    /** A request attribute. Netty upgrades behind the back of Spring's response, which goes on saying 200. */
    static final String UPGRADING = ReactiveRequestHooks.class.getName() + ".upgrading";

    private final LifecycleBus bus;
    private final ApplicationContext context;

    /** A response has left by the time that it finds the queue full, so the next requests wait in its place. */
    private volatile CompletableFuture<Void> roomForResponses = CompletableFuture.allOf();

    ReactiveRequestHooks(LifecycleBus bus, ApplicationContext context) {
        this.bus = bus;
        this.context = context;
    }

    @Override
    public HttpHandler apply(HttpHandler next) {
        if (!(next instanceof HttpWebHandlerAdapter webFlux)) {
            return decorate(next, null);
        }
        // The context of a management server inherits this bean.
        ApplicationContext serving = webFlux.getApplicationContext();
        return serving == null || serving.equals(context)
                ? decorate(next, webFlux.getForwardedHeaderTransformer())
                : next;
    }

    /** Innermost, to see whose handler it decorates. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    static String pathOf(ServerHttpRequest request) {
        return Secrets.inPath(request.getPath().value());
    }

    static String clientIpOf(ServerHttpRequest request) {
        InetSocketAddress remote = request.getRemoteAddress();
        if (remote == null) {
            return "";
        }
        return remote.isUnresolved()
                ? remote.getHostString()
                : remote.getAddress().getHostAddress();
    }

    private HttpHandler decorate(HttpHandler next, @Nullable ForwardedHeaderTransformer forwarding) {
        return (request, response) -> bus.hasHandlers(Hooks.SERVER_REQUEST) || bus.hasHandlers(Hooks.SERVER_RESPONSE)
                ? observe(next, request, response, forwarded(request, forwarding))
                : next.handle(request, response);
    }

    private static ServerHttpRequest forwarded(
            ServerHttpRequest request, @Nullable ForwardedHeaderTransformer forwarding) {
        try {
            return forwarding == null ? request : forwarding.apply(request);
        } catch (RuntimeException malformed) {
            return request; // WebFlux is about to find the same, and to answer 400.
        }
    }

    private Mono<Void> observe(
            HttpHandler next, ServerHttpRequest request, ServerHttpResponse response, ServerHttpRequest seen) {
        var received = new ServerRequestReceived(seen.getMethod().name(), pathOf(seen), clientIpOf(seen));
        CompletableFuture<Void> room = bus.hasHandlers(Hooks.SERVER_REQUEST)
                ? bus.fireWhenRoom(Hooks.SERVER_REQUEST, received)
                : roomForResponses;
        return Backpressure.after(room, () -> Mono.defer(() -> next.handle(request, response)))
                .doFinally(signal -> announceEnd(received, request, response, signal));
    }

    private void announceEnd(
            ServerRequestReceived received, ServerHttpRequest request, ServerHttpResponse response, SignalType signal) {
        if (bus.hasHandlers(Hooks.SERVER_RESPONSE)) {
            int status = statusOf(request, response, signal);
            CompletableFuture<Void> room = bus.fireWhenRoom(
                    Hooks.SERVER_RESPONSE,
                    new ServerResponseSent(received.method(), received.path(), status, received.clientIp()));
            if (!room.isDone()) {
                roomForResponses = room;
            }
        }
    }

    private static int statusOf(ServerHttpRequest request, ServerHttpResponse response, SignalType signal) {
        if (signal != SignalType.ON_COMPLETE && !response.isCommitted()) {
            return signal == SignalType.CANCEL
                    ? ServerResponseSent.CLIENT_LEFT
                    : HttpStatus.INTERNAL_SERVER_ERROR.value();
        }
        HttpStatusCode status = response.getStatusCode();
        if (status != null && status.value() != HttpStatus.OK.value()) {
            return status.value();
        }
        return (request.getAttributes().containsKey(UPGRADING) ? HttpStatus.SWITCHING_PROTOCOLS : HttpStatus.OK)
                .value();
    }
}

package dev.lifecycle.spring.telegram;

import dev.lifecycle.spring.internal.RawBodies;
import dev.lifecycle.telegram.WebhookReceiver;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Passes WebFlux requests to the receivers. It reads the raw body, so the application's codecs play no part. */
record WebFluxWebhooks(MountedWebhooks webhooks) implements RouterFunction<ServerResponse> {

    @Override
    public Mono<HandlerFunction<ServerResponse>> route(ServerRequest request) {
        return webhooks.isEmpty()
                ? Mono.empty()
                : Mono.justOrEmpty(webhooks.at(request.requestPath(), localPort(request))
                        .map(receiver -> same -> handle(receiver, same)));
    }

    private static int localPort(ServerRequest request) {
        return request.localAddress().map(InetSocketAddress::getPort).orElse(-1);
    }

    private static Mono<ServerResponse> handle(WebhookReceiver receiver, ServerRequest request) {
        CompletableFuture<Integer> status = receiver.handle(
                request.method().name(),
                request.headers().firstHeader(WebhookReceiver.SECRET_HEADER),
                request.headers().contentLength().orElse(-1),
                () -> RawBodies.read(request, WebhookReceiver.MAX_BODY_BYTES).toFuture());
        return Mono.fromFuture(status, true)
                .flatMap(code -> ServerResponse.status(code)
                        .headers(MountedWebhooks.headersFor(code))
                        .build());
    }
}

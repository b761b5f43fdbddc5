package dev.lifecycle.spring.internal.webhook;

import dev.lifecycle.spring.internal.RawBodies;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Passes WebFlux requests to the endpoints. It reads the raw body, so the application's codecs play no part. */
public record WebFluxWebhooks(MountedWebhooks webhooks) implements RouterFunction<ServerResponse> {

    @Override
    public Mono<HandlerFunction<ServerResponse>> route(ServerRequest request) {
        return webhooks.isEmpty()
                ? Mono.empty()
                : Mono.justOrEmpty(webhooks.at(request.requestPath(), localPort(request))
                        .map(endpoint -> same -> handle(endpoint, same)));
    }

    private static int localPort(ServerRequest request) {
        return request.localAddress().map(InetSocketAddress::getPort).orElse(-1);
    }

    private static Mono<ServerResponse> handle(WebhookEndpoint endpoint, ServerRequest request) {
        CompletableFuture<WebhookEndpoint.Answered> answered = endpoint.handle(new WebhookEndpoint.Received(
                request.method().name(),
                request.headers()::firstHeader,
                request.headers().contentLength().orElse(-1),
                limit -> RawBodies.read(request, limit).toFuture()));
        return Mono.fromFuture(answered, true).flatMap(answer -> {
            var response = ServerResponse.status(answer.status()).headers(MountedWebhooks.headersFor(answer));
            return answer.text().isEmpty() ? response.build() : response.bodyValue(answer.text());
        });
    }
}

package dev.lifecycle.spring.internal.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** Passes MVC requests to the endpoints. It reads the raw body, so the application's converters play no part. */
public record MvcWebhooks(MountedWebhooks webhooks) implements RouterFunction<ServerResponse> {

    @Override
    public Optional<HandlerFunction<ServerResponse>> route(ServerRequest request) {
        return webhooks.isEmpty()
                ? Optional.empty()
                : webhooks.at(request.requestPath(), request.servletRequest().getLocalPort())
                        .map(endpoint -> same -> handle(endpoint, same));
    }

    private static ServerResponse handle(WebhookEndpoint endpoint, ServerRequest request) {
        WebhookEndpoint.Answered answer = endpoint.handle(new WebhookEndpoint.Received(
                        request.method().name(),
                        request.headers()::firstHeader,
                        request.headers().contentLength().orElse(-1),
                        limit -> read(request, limit)))
                .join();
        return ServerResponse.status(answer.status())
                .headers(MountedWebhooks.headersFor(answer))
                .build((servletRequest, response) -> {
                    response.getOutputStream().write(answer.text().getBytes(UTF_8));
                    return null;
                });
    }

    private static CompletionStage<byte[]> read(ServerRequest request, int limit) {
        try {
            return completedFuture(EarlyBodyFilter.bodyOf(request.servletRequest(), limit));
        } catch (IOException cutOff) {
            return failedFuture(cutOff);
        }
    }
}

package dev.lifecycle.spring.telegram;

import dev.lifecycle.telegram.WebhookReceiver;
import java.io.IOException;
import java.util.Optional;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** Passes MVC requests to the receivers. It reads the raw body, so the application's converters play no part. */
record MvcWebhooks(MountedWebhooks webhooks) implements RouterFunction<ServerResponse> {

    @Override
    public Optional<HandlerFunction<ServerResponse>> route(ServerRequest request) {
        return webhooks.isEmpty()
                ? Optional.empty()
                : webhooks.at(request.requestPath(), request.servletRequest().getLocalPort())
                        .map(receiver -> same -> handle(receiver, same));
    }

    private static ServerResponse handle(WebhookReceiver receiver, ServerRequest request) throws IOException {
        int status = receiver.handle(
                request.method().name(),
                request.headers().firstHeader(WebhookReceiver.SECRET_HEADER),
                request.headers().contentLength().orElse(-1),
                request.servletRequest().getInputStream());
        return ServerResponse.status(status)
                .headers(MountedWebhooks.headersFor(status))
                .build();
    }
}

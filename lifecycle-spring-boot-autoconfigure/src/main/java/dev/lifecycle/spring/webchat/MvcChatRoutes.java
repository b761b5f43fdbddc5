package dev.lifecycle.spring.webchat;

import dev.lifecycle.webchat.WebChatRequest;
import dev.lifecycle.webchat.WebChatResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** Passes MVC requests to the chat. It reads and writes raw bodies, so the application's converters play no part. */
record MvcChatRoutes(MountedChat chat) implements RouterFunction<ServerResponse> {

    /** Longer than the adapter holds a request, whatever the application's own timeout is. */
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    @Override
    public Optional<HandlerFunction<ServerResponse>> route(ServerRequest request) {
        return chat.below(request.requestPath(), request.servletRequest().getLocalPort())
                .map(path -> same -> handle(path, same));
    }

    private ServerResponse handle(String path, ServerRequest request) throws IOException {
        CompletableFuture<WebChatResponse> answer = chat.handle(new WebChatRequest(
                request.method().name(),
                request.uri(),
                path,
                clientOf(request),
                request.headers()::header,
                request.servletRequest().getInputStream().readNBytes(WebChatRequest.MAX_BODY_BYTES + 1)));
        return answer.isDone()
                ? responseOf(answer.join())
                : ServerResponse.async(answer.thenApply(MvcChatRoutes::responseOf), TIMEOUT);
    }

    /** Only this machine's addresses are read: a proxy's header can put any name here, and a name would be looked up. */
    private static @Nullable InetAddress clientOf(ServerRequest request) {
        String address = request.servletRequest().getRemoteAddr();
        return address != null && address.matches("127(\\.\\d{1,3}){3}|\\[?(0:0:0:0:0:0:0|:):1]?")
                ? InetAddress.getLoopbackAddress()
                : null;
    }

    private static ServerResponse responseOf(WebChatResponse answer) {
        return ServerResponse.status(answer.status())
                .headers(headers -> answer.headers().forEach(headers::set))
                .contentLength(answer.body().length)
                .build((request, response) -> {
                    response.getOutputStream().write(answer.body());
                    return null;
                });
    }
}

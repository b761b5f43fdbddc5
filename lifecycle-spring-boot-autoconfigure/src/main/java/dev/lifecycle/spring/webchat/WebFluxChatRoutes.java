package dev.lifecycle.spring.webchat;

import dev.lifecycle.spring.internal.RawBodies;
import dev.lifecycle.webchat.WebChatRequest;
import java.net.InetSocketAddress;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Passes WebFlux requests to the chat. It reads and writes raw bodies, so the application's codecs play no part. */
record WebFluxChatRoutes(MountedChat chat) implements RouterFunction<ServerResponse> {

    @Override
    public Mono<HandlerFunction<ServerResponse>> route(ServerRequest request) {
        int port = request.localAddress().map(InetSocketAddress::getPort).orElse(-1);
        return Mono.justOrEmpty(chat.below(request.requestPath(), port).map(path -> same -> handle(path, same)));
    }

    private Mono<ServerResponse> handle(String path, ServerRequest request) {
        return RawBodies.read(request, WebChatRequest.MAX_BODY_BYTES)
                .map(body -> new WebChatRequest(
                        request.method().name(),
                        request.uri(),
                        path,
                        request.remoteAddress()
                                .map(InetSocketAddress::getAddress)
                                .orElse(null),
                        request.headers()::header,
                        body))
                .flatMap(read -> Mono.fromFuture(chat.handle(read), true))
                .flatMap(answer -> ServerResponse.status(answer.status())
                        .headers(headers -> answer.headers().forEach(headers::set))
                        .contentLength(answer.body().length)
                        .body((response, context) -> response.writeWith(
                                Mono.fromSupplier(() -> response.bufferFactory().wrap(answer.body())))));
    }
}

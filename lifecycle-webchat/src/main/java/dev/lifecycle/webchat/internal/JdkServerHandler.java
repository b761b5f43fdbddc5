package dev.lifecycle.webchat.internal;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsExchange;
import dev.lifecycle.webchat.WebChatAdapter;
import dev.lifecycle.webchat.WebChatRequest;
import dev.lifecycle.webchat.WebChatResponse;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes the requests of the JDK's HTTP server to the adapter. A request that is held takes no thread. */
public record JdkServerHandler(WebChatAdapter adapter) implements HttpHandler {

    private static final Logger log = LoggerFactory.getLogger(JdkServerHandler.class);

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getRawPath();
        String mount = exchange.getHttpContext().getPath().replaceAll("/$", "");
        URI uri;
        try {
            String scheme = exchange instanceof HttpsExchange ? "https://" : "http://";
            uri = new URI(scheme + exchange.getRequestHeaders().getFirst("Host") + path);
        } catch (URISyntaxException malformedHost) {
            write(exchange, new WebChatResponse(400, Map.of(), new byte[0]));
            return;
        }
        var request = new WebChatRequest(
                exchange.getRequestMethod(),
                uri,
                path.substring(mount.length()),
                exchange.getRemoteAddress().getAddress(),
                name -> Objects.requireNonNullElse(exchange.getRequestHeaders().get(name), List.of()),
                exchange.getRequestBody().readNBytes(WebChatRequest.MAX_BODY_BYTES + 1));
        Executor threads =
                Objects.requireNonNullElse(exchange.getHttpContext().getServer().getExecutor(), Runnable::run);
        adapter.handle(request)
                .exceptionally(failure -> {
                    log.warn("Could not answer a chat page", failure);
                    return new WebChatResponse(500, Map.of(), new byte[0]);
                })
                .thenAcceptAsync(response -> write(exchange, response), threads);
    }

    private static void write(HttpExchange exchange, WebChatResponse response) {
        try (exchange) {
            response.headers().forEach(exchange.getResponseHeaders()::set);
            boolean empty =
                    response.body().length == 0 || exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(response.status(), empty ? -1 : response.body().length);
            if (!empty) {
                exchange.getResponseBody().write(response.body());
            }
        } catch (IOException left) {
            log.debug("A chat page left before its answer", left);
        }
    }
}

package dev.lifecycle.webchat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.webchat.WebChatRequest;
import dev.lifecycle.webchat.WebChatResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The page's files and its protocol, which is four POSTs of JSON. Thread-safe; no call blocks.
 *
 * <ul>
 *   <li>{@code hello} gives the cookie, the visitor's id, the texts and the menu.
 *   <li>{@code send} takes one input, and succeeds when that is safe. The page repeats it under the same id until then.
 *   <li>{@code poll} acknowledges the changes that the page has stored, and waits for news.
 *   <li>{@code file} gives an upload of a change that is not yet acknowledged.
 * </ul>
 */
public final class PageEndpoints {

    private static final String BELOW = "/webchat/";
    private static final Set<String> CALLS = Set.of("hello", "send", "poll", "file");
    private static final List<String> FILES =
            List.of("chat.css", "chat.js", "connection.js", "history.js", "render.js", "panel.js");
    private static final long LONGEST_WAIT_SECONDS = 25;
    private static final String POLICY = "default-src 'self'; img-src blob: data: https: http:; "
            + "media-src blob: https: http:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";

    private final Map<String, WebChatResponse> files = new HashMap<>();
    private final String index = new String(resource("index.html"), UTF_8);
    private final RequestGuard guard;
    private final Visitors visitors;
    private final PageSetup setup;

    public PageEndpoints(Set<String> hosts, Visitors visitors, PageSetup setup) {
        this.guard = new RequestGuard(hosts);
        this.visitors = visitors;
        this.setup = setup;
        for (String name : FILES) {
            String type = name.endsWith(".css") ? "text/css" : "text/javascript";
            files.put(name, response(200, type + "; charset=utf-8", resource(name)));
        }
    }

    public boolean serves(String path) {
        return isIndex(path) || CALLS.contains(nameIn(path)) || files.containsKey(nameIn(path));
    }

    private static boolean isIndex(String path) {
        return path.isEmpty() || path.equals("/");
    }

    private static String nameIn(String path) {
        return path.startsWith(BELOW) ? path.substring(BELOW.length()) : "";
    }

    public CompletableFuture<WebChatResponse> handle(WebChatRequest request) {
        // A browser asks for keep-alive over HTTP/1.1 only. HTTP/2 forbids the header, and a proxy shares its
        // connections among pages.
        boolean closes =
                visitors.isCrowded() && !request.headers().apply("Connection").isEmpty();
        CompletableFuture<WebChatResponse> answer = answer(request);
        return closes ? answer.thenApply(response -> with(response, "Connection", "close")) : answer;
    }

    private CompletableFuture<WebChatResponse> answer(WebChatRequest request) {
        if (!serves(request.path())) {
            return refuse(404, "The chat has no such path");
        }
        if (!guard.allowsHost(request)) {
            return refuse(403, "The chat is not served under this host name: list it in lifecycle.webchat.hosts");
        }
        String name = nameIn(request.path());
        Set<String> methods = CALLS.contains(name) ? Set.of("POST") : Set.of("GET", "HEAD");
        if (!methods.contains(request.method())) {
            return refuse(405, "This path takes " + methods)
                    .thenApply(refusal -> with(refusal, "Allow", String.join(", ", methods)));
        }
        if (CALLS.contains(name)) {
            return call(name, request);
        }
        return completedFuture(isIndex(request.path()) ? index(request.uri()) : requireNonNull(files.get(name)));
    }

    /** Its links are relative, so that it works under any prefix, with or without a closing slash. */
    private WebChatResponse index(URI uri) {
        String last = uri.getRawPath().substring(uri.getRawPath().lastIndexOf('/') + 1);
        String base = last.matches("[\\w.~%-]+") ? "./" + last : ".";
        byte[] html = index.replace("{base}", base).getBytes(UTF_8);
        return with(response(200, "text/html; charset=utf-8", html), "Content-Security-Policy", POLICY);
    }

    private CompletableFuture<WebChatResponse> call(String name, WebChatRequest request) {
        if (!RequestGuard.isFromOwnPage(request)) {
            return refuse(403, "The request's Origin is not the chat's own. A proxy must pass the Host header on");
        }
        if (request.body().length > WebChatRequest.MAX_BODY_BYTES) {
            return refuse(413, "A request has at most " + WebChatRequest.MAX_BODY_BYTES + " bytes");
        }
        JsonNode json = PageJson.read(request.body());
        if (!json.isObject()) {
            return refuse(400, "The body is no JSON object");
        }
        String secret = RequestGuard.secretOf(request);
        if (name.equals("hello")) {
            return completedFuture(hello(secret == null ? UUID.randomUUID().toString() : secret, json, request));
        }
        // The page names whose chat it shows, so that it notices when another tab has got a new cookie.
        String visitor = json.path("visitor").asText("");
        if (secret == null || !RequestGuard.visitorOf(secret).equals(visitor)) {
            return refuse(401, "The cookie is missing, or is another visitor's");
        }
        if (!visitors.isServing()) {
            return unavailable();
        }
        return switch (name) {
            case "send" -> send(visitor, json);
            case "poll" -> poll(visitor, json);
            default -> file(visitor, json);
        };
    }

    private WebChatResponse hello(String secret, JsonNode json, WebChatRequest request) {
        JsonNode described = setup.describe(RequestGuard.visitorOf(secret), VisitorUpdate.languageOf(json));
        return with(json(described), "Set-Cookie", RequestGuard.cookieFor(secret, request));
    }

    private CompletableFuture<WebChatResponse> send(String visitor, JsonNode json) {
        VisitorUpdate update;
        try {
            update = VisitorUpdate.read(visitor, json);
        } catch (IllegalArgumentException malformed) {
            return refuse(400, String.valueOf(malformed.getMessage()));
        }
        CompletableFuture<Void> safe = visitors.accept(update);
        return safe == null
                ? tooMany()
                : safe.thenApply(stored -> json(PageJson.object()))
                        .orTimeout(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)
                        .exceptionallyCompose(refused -> unavailable());
    }

    private CompletableFuture<WebChatResponse> poll(String visitor, JsonNode json) {
        List<String> acknowledged = new ArrayList<>();
        json.path("stored").forEach(id -> acknowledged.add(id.asText()));
        long seconds =
                Math.max(0, Math.min(LONGEST_WAIT_SECONDS, json.path("wait").asLong()));
        String language = VisitorUpdate.languageOf(json);
        CompletableFuture<ObjectNode> answer =
                visitors.poll(visitor, acknowledged, json.path("cursor").asLong(), Duration.ofSeconds(seconds));
        return answer == null
                ? tooMany()
                : answer.thenApply(news -> json(news.put("menuVersion", setup.menuVersion(visitor, language))));
    }

    /** Never under the file's own type, so that a browser runs nothing in it. */
    private CompletableFuture<WebChatResponse> file(String visitor, JsonNode json) {
        CompletableFuture<byte[]> content = visitors.readFile(
                visitor, json.path("change").asText(), json.path("index").asInt());
        return content == null
                ? refuse(404, "No such file waits for this visitor")
                : content.thenApply(bytes -> response(200, "application/octet-stream", bytes));
    }

    private static CompletableFuture<WebChatResponse> tooMany() {
        return refuse(429, "Too many messages or visitors: try again shortly")
                .thenApply(refusal -> with(refusal, "Retry-After", "1"));
    }

    private static CompletableFuture<WebChatResponse> unavailable() {
        return refuse(503, "The bot takes no messages here just now");
    }

    private static CompletableFuture<WebChatResponse> refuse(int status, String reason) {
        return completedFuture(response(status, "text/plain; charset=utf-8", (reason + ".\n").getBytes(UTF_8)));
    }

    private static WebChatResponse json(JsonNode body) {
        return response(200, "application/json", PageJson.write(body));
    }

    private static WebChatResponse response(int status, String type, byte[] body) {
        return new WebChatResponse(
                status,
                Map.of("Content-Type", type, "Cache-Control", "no-store", "X-Content-Type-Options", "nosniff"),
                body);
    }

    private static WebChatResponse with(WebChatResponse response, String header, String value) {
        Map<String, String> headers = new HashMap<>(response.headers());
        headers.put(header, value);
        return new WebChatResponse(response.status(), Map.copyOf(headers), response.body());
    }

    private static byte[] resource(String name) {
        try (InputStream file = PageEndpoints.class.getResourceAsStream("/dev/lifecycle/webchat/" + name)) {
            return requireNonNull(file, name).readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}

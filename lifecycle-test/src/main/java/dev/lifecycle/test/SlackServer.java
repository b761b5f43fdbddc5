package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes a request to the fake Slack through the token check, the faults and the rate limits to its answer. Thread-safe. */
final class SlackServer implements Handler<HttpServerRequest> {

    private static final Map<String, Integer> PER_MINUTE =
            Map.of("chat.postMessage", 60, "chat.update", 50, "chat.delete", 50, "files.delete", 50);
    private static final int TIER_4 = 100;

    /** Slack allows bursts without saying how long. Here one may run this far ahead of the rate. */
    private static final Duration CHANNEL_BURST = Duration.ofSeconds(8);

    private static final Duration METHOD_BURST = Duration.ofSeconds(20);
    private static final int POSTS_PER_RESPONSE_URL = 5;

    private record Fault(String method, int status, String error) {}

    private final SlackWorkspace workspace;
    private final SlackDelivery delivery;
    private final Map<String, List<Map<String, String>>> calls = new HashMap<>();
    private final List<Fault> faults = new ArrayList<>();
    private final Map<String, Long> bookedUntil = new HashMap<>();
    private final Map<String, Integer> responses = new HashMap<>();
    private final Set<String> tickets = new HashSet<>();
    private boolean limited;
    private int rateLimited;

    SlackServer(SlackWorkspace workspace, SlackDelivery delivery) {
        this.workspace = workspace;
        this.delivery = delivery;
    }

    @Override
    public void handle(HttpServerRequest request) {
        String path = String.valueOf(request.path());
        if (path.startsWith("/socket/") && useTicket(path)) {
            request.toWebSocket().onSuccess(delivery::opened);
        } else {
            request.body().onSuccess(body -> route(request, body));
        }
    }

    private synchronized boolean useTicket(String path) {
        return tickets.remove(path);
    }

    private synchronized void route(HttpServerRequest request, Buffer body) {
        String[] path = (request.path() + "//").split("/", -1);
        var response = request.response();
        switch (path[1]) {
            case "api" -> call(request, path[2], formOf(body.toString()));
            case "upload" ->
                response.setStatusCode(workspace.upload(path[2], body.getBytes()) ? 200 : 404)
                        .end("OK");
            case "respond" -> {
                boolean taken = responses.merge(path[3], 1, Integer::sum) <= POSTS_PER_RESPONSE_URL
                        && workspace.respond(path[2], FakeJson.parse(body.toString()));
                response.setStatusCode(taken ? 200 : 400).end();
            }
            case "files" -> {
                byte[] content = workspace.contentOf(path[2]);
                if (content != null && isAuthorized(request, FakeSlack.TOKEN)) {
                    response.end(Buffer.buffer(content));
                } else {
                    response.setStatusCode(302).putHeader("Location", "/signin").end();
                }
            }
            default -> response.setStatusCode(404).end();
        }
    }

    private void call(HttpServerRequest request, String method, Map<String, String> arguments) {
        calls.computeIfAbsent(method, any -> new ArrayList<>()).add(arguments);
        Fault fault = faults.stream()
                .filter(each -> each.method().equals(method))
                .findFirst()
                .orElse(null);
        faults.remove(fault);
        boolean opensSocket = method.equals("apps.connections.open");
        String authority = "127.0.0.1:" + request.localAddress().port();
        if (!isAuthorized(request, opensSocket ? FakeSlack.APP_TOKEN : FakeSlack.TOKEN)) {
            answer(request, 200, SlackWorkspace.error("invalid_auth"));
        } else if (fault != null && fault.status() == 0) {
            workspace.call(method, arguments, authority);
            request.connection().close();
        } else if (fault != null) {
            answer(request, fault.status(), SlackWorkspace.error(fault.error()));
        } else if (limited && exceedsLimit(method, arguments)) {
            answer(request, 429, SlackWorkspace.error("ratelimited"));
        } else if (opensSocket) {
            String ticket = "/socket/" + UUID.randomUUID();
            tickets.add(ticket);
            answer(request, 200, SlackWorkspace.ok().put("url", "ws://" + authority + ticket));
        } else {
            answer(request, 200, workspace.call(method, arguments, authority));
        }
    }

    private boolean exceedsLimit(String method, Map<String, String> arguments) {
        boolean posts = method.equals("chat.postMessage");
        String key = posts ? method + arguments.get("channel") : method;
        long now = System.nanoTime();
        long ahead = Math.max(0, bookedUntil.getOrDefault(key, now) - now);
        if (ahead > (posts ? CHANNEL_BURST : METHOD_BURST).toNanos()) {
            return true;
        }
        bookedUntil.put(key, now + ahead + TimeUnit.MINUTES.toNanos(1) / PER_MINUTE.getOrDefault(method, TIER_4));
        return false;
    }

    private void answer(HttpServerRequest request, int status, JsonNode body) {
        if (status == 429) {
            rateLimited++;
            request.response().putHeader("Retry-After", "1");
        }
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "application/json")
                .end(body.toString());
    }

    private static boolean isAuthorized(HttpServerRequest request, String token) {
        return ("Bearer " + token).equals(request.getHeader("Authorization"));
    }

    private static Map<String, String> formOf(String body) {
        return Stream.of(body.split("&", -1))
                .map(field -> field.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toUnmodifiableMap(
                        pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8), (first, last) -> last));
    }

    synchronized void enforceLimits() {
        limited = true;
    }

    synchronized void failNext(String method, int status, String error) {
        faults.add(new Fault(method, status, error));
    }

    synchronized List<Map<String, String>> calls(String method) {
        return List.copyOf(calls.getOrDefault(method, List.of()));
    }

    synchronized int rateLimited() {
        return rateLimited;
    }

    synchronized void reset() {
        calls.clear();
        faults.clear();
        bookedUntil.clear();
        responses.clear();
        limited = false;
        rateLimited = 0;
    }
}

package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Vertx;
import io.vertx.core.http.ServerWebSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Brings payloads to the app and waits for their acknowledgements. Like Slack it retries an event three times, though seconds and
 * not minutes apart, and gives a command or a press one try. Thread-safe.
 */
final class SlackDelivery {

    static final String COMMAND = "slash_commands";
    static final String INTERACTION = "interactive";
    private static final String EVENT = "events_api";
    private static final Duration ACKNOWLEDGE_WITHIN = Duration.ofSeconds(3);
    private static final List<Long> RETRY_MILLIS = List.of(1L, 1000L, 5000L);

    private static final class Parcel {
        final String type;
        final ObjectNode payload;
        int attempts;
        boolean due = true;

        /** Set while an acknowledgement is awaited. */
        String envelopeId = "";

        Parcel(String type, ObjectNode payload) {
            this.type = type;
            this.payload = payload;
        }
    }

    private final Vertx vertx;
    private final Set<Parcel> unacknowledged = new LinkedHashSet<>();
    private final Map<String, Parcel> awaited = new HashMap<>();
    private final List<ServerWebSocket> sockets = new ArrayList<>();
    private @Nullable URI requestUrl;
    private @Nullable HttpClient http;
    private long lastId;
    private int retries;

    SlackDelivery(Vertx vertx) {
        this.vertx = vertx;
    }

    synchronized void useHttp(URI url) {
        requestUrl = url;
        http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        pump();
    }

    synchronized void addEvent(ObjectNode event) {
        ObjectNode callback = FakeJson.object()
                .put("type", "event_callback")
                .put("token", "fake-verification-token")
                .put("team_id", FakeSlack.TEAM_ID)
                .put("api_app_id", FakeSlack.APP_ID)
                .put("event_id", "Ev" + ++lastId);
        add(EVENT, callback.set("event", event));
    }

    synchronized void add(String type, ObjectNode payload) {
        unacknowledged.add(new Parcel(type, payload));
        pump();
    }

    synchronized void opened(ServerWebSocket socket) {
        socket.textMessageHandler(
                frame -> settle(FakeJson.parse(frame).path("envelope_id").asText(), true));
        socket.closeHandler(closed -> closed(socket));
        socket.exceptionHandler(cutOff -> closed(socket));
        socket.writeTextMessage("{\"type\":\"hello\"}");
        sockets.add(socket);
        pump();
    }

    /** What the last socket leaves unacknowledged comes first on the next. */
    private synchronized void closed(ServerWebSocket socket) {
        if (sockets.remove(socket) && sockets.isEmpty()) {
            List.copyOf(awaited.keySet()).forEach(id -> settle(id, false));
            unacknowledged.forEach(parcel -> parcel.due = true);
        }
    }

    private synchronized void pump() {
        for (Parcel parcel : List.copyOf(unacknowledged)) {
            if (requestUrl == null ? sockets.isEmpty() : !awaited.isEmpty()) {
                return;
            }
            if (parcel.due) {
                deliver(parcel);
            }
        }
    }

    private void deliver(Parcel parcel) {
        String id = "envelope-" + ++lastId;
        int retry = parcel.attempts++;
        retries += retry > 0 ? 1 : 0;
        parcel.due = false;
        parcel.envelopeId = id;
        awaited.put(id, parcel);
        if (requestUrl != null && http != null) {
            http.sendAsync(signed(parcel, requestUrl, retry), HttpResponse.BodyHandlers.discarding())
                    .whenCompleteAsync(
                            (answer, failure) -> settle(id, answer != null && answer.statusCode() / 100 == 2));
            return;
        }
        ObjectNode envelope = FakeJson.object()
                .put("envelope_id", id)
                .put("type", parcel.type)
                .put("retry_attempt", retry);
        sockets.get(sockets.size() - 1)
                .writeTextMessage(envelope.set("payload", parcel.payload).toString());
        vertx.setTimer(ACKNOWLEDGE_WITHIN.toMillis(), timer -> settle(id, false));
    }

    private synchronized void settle(String envelopeId, boolean acknowledged) {
        Parcel parcel = awaited.remove(envelopeId);
        if (parcel == null) {
            return;
        }
        if (acknowledged || !parcel.type.equals(EVENT) || parcel.attempts > RETRY_MILLIS.size()) {
            unacknowledged.remove(parcel);
        } else {
            vertx.setTimer(RETRY_MILLIS.get(parcel.attempts - 1), timer -> retry(parcel, envelopeId));
        }
        if (requestUrl != null) {
            pump();
        }
    }

    private synchronized void retry(Parcel parcel, String failedEnvelopeId) {
        parcel.due |= parcel.envelopeId.equals(failedEnvelopeId);
        pump();
    }

    private static HttpRequest signed(Parcel parcel, URI url, int retry) {
        String body = switch (parcel.type) {
            case EVENT -> parcel.payload.toString();
            case INTERACTION -> "payload=" + URLEncoder.encode(parcel.payload.toString(), UTF_8);
            default ->
                parcel.payload.properties().stream()
                        .map(field -> field.getKey() + "="
                                + URLEncoder.encode(field.getValue().asText(), UTF_8))
                        .collect(Collectors.joining("&"));
        };
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(ACKNOWLEDGE_WITHIN)
                .header(
                        "Content-Type",
                        parcel.type.equals(EVENT) ? "application/json" : "application/x-www-form-urlencoded")
                .header("X-Slack-Request-Timestamp", timestamp)
                .header("X-Slack-Signature", "v0=" + hmac("v0:" + timestamp + ":" + body))
                .POST(HttpRequest.BodyPublishers.ofString(body));
        return (retry == 0 ? request : request.header("X-Slack-Retry-Num", Integer.toString(retry))).build();
    }

    private static String hmac(String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(FakeSlack.SIGNING_SECRET.getBytes(UTF_8), mac.getAlgorithm()));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    void renew() {
        snapshot()
                .forEach(socket ->
                        socket.writeTextMessage("{\"type\":\"disconnect\",\"reason\":\"refresh_requested\"}"));
    }

    void drop() {
        for (ServerWebSocket socket : snapshot()) {
            closed(socket);
            socket.textMessageHandler(null).close();
        }
    }

    private synchronized List<ServerWebSocket> snapshot() {
        return List.copyOf(sockets);
    }

    synchronized int openSockets() {
        return sockets.size();
    }

    synchronized int retries() {
        return retries;
    }

    synchronized boolean isIdle() {
        return unacknowledged.isEmpty();
    }

    synchronized void reset() {
        unacknowledged.clear();
        awaited.clear();
        retries = 0;
    }
}

package dev.lifecycle.test;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One visitor's open page: a thread that sends their inputs in order, and one that asks for news. */
final class DrivenPage {

    private static final long RETRY_MILLIS = 50;
    private static final int WAIT_SECONDS = 4;

    private final HttpClient http;
    private final URI page;
    private final ChatLog chats;
    private final long chat;
    private final BlockingQueue<ObjectNode> inputs = new LinkedBlockingQueue<>();
    private final AtomicInteger unconfirmed = new AtomicInteger();
    private final CountDownLatch present = new CountDownLatch(1);
    private final List<Future<?>> loops = new CopyOnWriteArrayList<>();

    // Only the thread that asks for news uses these three.
    private final Set<String> storedChanges = new HashSet<>();
    private final Map<String, Integer> messageIds = new HashMap<>();
    private final Map<String, String> drafts = new HashMap<>();

    private volatile String cookie = "";
    private volatile String visitor = "";
    private volatile @Nullable String refusal;

    DrivenPage(HttpClient http, URI page, ChatLog chats, long chat) {
        this.http = http;
        this.page = page;
        this.chats = chats;
        this.chat = chat;
    }

    DrivenPage openOn(ExecutorService threads) {
        loops.add(threads.submit(this::listen));
        loops.add(threads.submit(this::sendInputs));
        return this;
    }

    void send(ObjectNode input, @Nullable String language) {
        unconfirmed.incrementAndGet();
        inputs.add(input.put("id", UUID.randomUUID().toString()).put("language", language));
    }

    boolean isIdle() {
        if (refusal != null) {
            throw new AssertionError("The web chat has refused a request: " + refusal);
        }
        return unconfirmed.get() == 0;
    }

    void close() {
        loops.forEach(loop -> loop.cancel(true));
    }

    static List<JsonNode> buttonsOf(JsonNode message) {
        List<JsonNode> buttons = new ArrayList<>();
        message.path("buttons").forEach(row -> row.forEach(buttons::add));
        return buttons;
    }

    private Void sendInputs() throws InterruptedException {
        present.await();
        while (true) {
            call("send", inputs.take());
            unconfirmed.decrementAndGet();
        }
    }

    private Void listen() throws InterruptedException {
        visitor = call("hello", FakeJson.object()).path("visitor").asText();
        ObjectNode request = FakeJson.object();
        while (true) {
            JsonNode news = call("poll", request);
            present.countDown();
            request = FakeJson.object()
                    .put("cursor", news.path("cursor").asLong())
                    .put("wait", WAIT_SECONDS);
            ArrayNode stored = request.putArray("stored");
            for (JsonNode change : news.path("changes")) {
                report(change);
                stored.add(change.path("id"));
            }
            news.path("drafts").forEach(this::reportDraft);
            for (JsonNode signal : news.path("signals")) {
                if (Set.of("notice", "alert").contains(signal.path("type").asText())) {
                    chats.addNotice(chat, shown(0, signal));
                }
            }
            if (news.has("pause")) {
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    private void report(JsonNode change) {
        if (!storedChanges.add(change.path("id").asText())) {
            return;
        }
        String key = change.path("message").asText();
        messageIds.putIfAbsent(key, messageIds.size() + 1);
        BotMessage message = shown(requireNonNull(messageIds.get(key)), change);
        switch (change.path("type").asText()) {
            case "edit" -> chats.addEdit(chat, message);
            case "delete" -> chats.addDeletion(chat, message);
            default -> chats.addMessage(chat, message);
        }
    }

    private void reportDraft(JsonNode draft) {
        String text = draft.path("text").asText();
        if (!text.equals(drafts.put(draft.path("cause").asText(), text))) {
            chats.addDraft(chat, shown(0, draft));
        }
    }

    private static BotMessage shown(int id, JsonNode source) {
        List<String> labels = buttonsOf(source).stream()
                .map(button -> button.path("label").asText())
                .toList();
        return new BotMessage(id, source.path("text").asText(), labels, source);
    }

    /** Repeats the request until the server takes it. One that it will never take fails the test. */
    private JsonNode call(String name, ObjectNode body) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(page.toString().replaceAll("/$", "") + "/webchat/" + name))
                .header("Origin", page.getScheme() + "://" + page.getRawAuthority())
                .header("Content-Type", "application/json")
                .header("Cookie", cookie)
                .timeout(Duration.ofSeconds(30))
                .POST(HttpRequest.BodyPublishers.ofString(
                        body.put("visitor", visitor).toString()))
                .build();
        while (true) {
            HttpResponse<String> response = attempt(request);
            if (response != null && response.statusCode() == 200) {
                response.headers().firstValue("Set-Cookie").ifPresent(set -> cookie = set.split(";", 2)[0]);
                return FakeJson.parse(response.body());
            }
            if (response != null && response.statusCode() != 429 && response.statusCode() < 500) {
                refusal = response.statusCode() + " " + response.body();
                throw new IllegalStateException(refusal);
            }
            Thread.sleep(RETRY_MILLIS);
        }
    }

    private @Nullable HttpResponse<String> attempt(HttpRequest request) throws InterruptedException {
        try {
            return http.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException restarting) {
            return null;
        }
    }
}

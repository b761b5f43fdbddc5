package dev.lifecycle.benchmarks.webchat;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Open chat pages that ask for news as the page's script does, each over a connection of its own. */
final class PageLoad implements AutoCloseable {

    private static final int AT_ONCE = 100;
    private static final int WAIT_SECONDS = 4;

    private static final int RETRY_MILLIS = 500;
    private static final int PATIENCE_SECONDS = 300;

    private final Vertx vertx = Vertx.vertx();
    private final List<Page> pages = new ArrayList<>();
    private final String origin;
    private volatile boolean closed;

    PageLoad(String origin) {
        this.origin = origin;
    }

    /** Opens that many more, and returns when the server has answered each. */
    void open(int count) throws InterruptedException {
        var room = new Semaphore(AT_ONCE);
        for (int opened = 0; opened < count; opened++) {
            acquire(room, 1);
            pages.add(new Page().open(room::release));
        }
        acquire(room, AT_ONCE);
    }

    /** Has every page send that many texts, each after the answer to the last. */
    void talk(int rounds) throws InterruptedException {
        var room = new Semaphore(AT_ONCE);
        for (Page page : pages) {
            acquire(room, 1);
            page.talk(rounds, room::release);
        }
        acquire(room, AT_ONCE);
    }

    private static void acquire(Semaphore room, int permits) throws InterruptedException {
        if (!room.tryAcquire(permits, PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            throw new IllegalStateException("A page got no answer");
        }
    }

    @Override
    public void close() {
        closed = true;
        vertx.close().await();
    }

    private final class Page {

        private final HttpClientAgent http =
                vertx.createHttpClient(new HttpClientOptions(), new PoolOptions().setHttp1MaxSize(2));
        private final Set<String> stored = ConcurrentHashMap.newKeySet();
        private volatile String cookie = "";
        private volatile String visitor = "";
        private volatile Runnable onAnswer = () -> {};
        private volatile Runnable wake = () -> {};

        Page open(Runnable then) {
            call("hello", new JsonObject(), hello -> {
                visitor = hello.getString("visitor");
                call("poll", new JsonObject(), news -> {
                    then.run();
                    hear(news);
                });
            });
            return this;
        }

        void talk(int rounds, Runnable then) {
            onAnswer = rounds == 1 ? then : () -> talk(rounds - 1, then);
            call("send", JsonObject.of("id", UUID.randomUUID().toString(), "text", "/echo hello"), safe -> wake.run());
        }

        private void hear(JsonObject news) {
            var ids = new JsonArray();
            for (Object change : news.getJsonArray("changes")) {
                String id = ((JsonObject) change).getString("id");
                ids.add(id);
                if (stored.add(id)) {
                    onAnswer.run();
                }
            }
            var request = JsonObject.of("cursor", news.getLong("cursor"), "stored", ids, "wait", WAIT_SECONDS);
            var asked = new AtomicBoolean();
            Runnable ask = () -> {
                if (!asked.getAndSet(true)) {
                    call("poll", request, this::hear);
                }
            };
            if (news.containsKey("pause") && ids.isEmpty()) {
                wake = ask;
                vertx.setTimer(news.getLong("pause"), timer -> ask.run());
            } else {
                ask.run();
            }
        }

        private void call(String name, JsonObject body, Consumer<JsonObject> then) {
            if (closed) {
                return;
            }
            var request = new RequestOptions()
                    .setMethod(HttpMethod.POST)
                    .setAbsoluteURI(origin + "/chat/webchat/" + name)
                    .putHeader("Content-Type", "application/json")
                    .putHeader("Connection", "keep-alive")
                    .putHeader("Origin", origin)
                    .putHeader("Cookie", cookie);
            http.request(request)
                    .compose(open -> open.send(body.put("visitor", visitor).encode())
                            .compose(response -> {
                                String set = response.getHeader("Set-Cookie");
                                if (set != null) {
                                    cookie = set.split(";", 2)[0];
                                }
                                return response.body()
                                        .map(json -> response.statusCode() == 200 ? json.toJsonObject() : null);
                            }))
                    .onComplete(answer -> {
                        if (answer.succeeded() && answer.result() != null) {
                            then.accept(answer.result());
                        } else {
                            vertx.setTimer(RETRY_MILLIS, timer -> call(name, body, then));
                        }
                    });
        }
    }
}

package dev.lifecycle.benchmarks.http;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.CallPolicy;
import dev.lifecycle.telegram.internal.client.ClientSettings;
import io.netty.buffer.Unpooled;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import reactor.core.publisher.Mono;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.resources.LoopResources;

/** The clients compared, each in its cheapest set-up that can still use a proxy. */
enum Candidate {
    VERTX {
        @Override
        Sender connect(URI url) {
            Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
            var client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(CONNECTIONS));
            Context loop = vertx.getOrCreateContext();
            return body -> {
                var answer = new CompletableFuture<byte[]>();
                loop.runOnContext(
                        ignored -> client.request(HttpMethod.POST, url.getPort(), url.getHost(), url.getPath())
                                .compose(request -> request.putHeader("content-type", JSON)
                                        .send(Buffer.buffer(body))
                                        .compose(HttpClientResponse::body))
                                .onComplete(bytes -> answer.complete(bytes.getBytes()), answer::completeExceptionally));
                return answer;
            };
        }
    },
    /** Not a candidate, but what was built on the winner: the outbox's path with timeouts and retries, unpaced. */
    LIFECYCLE {
        @Override
        Sender connect(URI url) {
            var options = ClientOptions.of("1:bench").apiUrl(url.resolve("/")).rateLimit(false);
            var client = new BotApiClient(ClientSettings.of(options), new LifecycleBus());
            return body -> client.deliver("sendMessage", 123456789, chat -> body, CallPolicy.UNTIL_CANCELLED);
        }
    },
    HTTPCLIENT5 {
        @Override
        Sender connect(URI url) {
            var client = HttpClients.custom()
                    .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                            .setMaxConnPerRoute(CONNECTIONS)
                            .setMaxConnTotal(CONNECTIONS)
                            .build())
                    .disableAuthCaching()
                    .disableAutomaticRetries()
                    .disableConnectionState()
                    .disableContentCompression()
                    .disableCookieManagement()
                    .disableRedirectHandling()
                    .build();
            Executor senders = Executors.newCachedThreadPool();
            return body -> on(senders, () -> {
                var post = new HttpPost(url);
                post.setEntity(new ByteArrayEntity(body, ContentType.APPLICATION_JSON));
                return client.execute(post, response -> EntityUtils.toByteArray(response.getEntity()));
            });
        }
    },
    OKHTTP {
        @Override
        Sender connect(URI url) {
            var client = new OkHttpClient.Builder()
                    .connectionPool(new ConnectionPool(CONNECTIONS, 1, TimeUnit.MINUTES))
                    .build();
            HttpUrl target = HttpUrl.get(url.toString());
            MediaType type = MediaType.get(JSON);
            Executor senders = Executors.newCachedThreadPool();
            return body -> on(senders, () -> {
                var post = new Request.Builder().url(target).post(RequestBody.create(body, type));
                try (var response = client.newCall(post.build()).execute()) {
                    return response.body().bytes();
                }
            });
        }
    },
    REACTOR_NETTY {
        @Override
        Sender connect(URI url) {
            var post = reactor.netty.http.client.HttpClient.create(ConnectionProvider.create("sends", CONNECTIONS))
                    .runOn(LoopResources.create("loop", 1, true))
                    .headers(headers -> headers.set("content-type", JSON))
                    .post()
                    .uri(url);
            return body -> post.send(Mono.just(Unpooled.wrappedBuffer(body)))
                    .responseSingle((response, content) -> content.asByteArray())
                    .toFuture()
                    .thenApply(answer -> Objects.requireNonNull(answer));
        }
    },
    JDK {
        @Override
        Sender connect(URI url) {
            var client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .executor(Runnable::run)
                    .build();
            return body -> client.sendAsync(
                            HttpRequest.newBuilder(url)
                                    .header("content-type", JSON)
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                                    .build(),
                            HttpResponse.BodyHandlers.ofByteArray())
                    .thenApply(HttpResponse::body);
        }
    };

    private static final int CONNECTIONS = 256;
    private static final String JSON = "application/json";

    /** Posts a body without blocking the caller. */
    interface Sender {
        CompletableFuture<byte[]> send(byte[] body);
    }

    abstract Sender connect(URI url);

    private static CompletableFuture<byte[]> on(Executor senders, Callable<byte[]> blockingCall) {
        var answer = new CompletableFuture<byte[]>();
        senders.execute(() -> {
            try {
                answer.complete(blockingCall.call());
            } catch (Exception e) {
                answer.completeExceptionally(e);
            }
        });
        return answer;
    }
}

package dev.lifecycle.spring.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.examples.AccessLog;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ServerRequestReceived;
import dev.lifecycle.hooks.ServerResponseSent;
import dev.lifecycle.hooks.ServerStart;
import dev.lifecycle.hooks.ServerStop;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.server.WebApp.Stack;
import dev.lifecycle.testing.Logs;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.HttpResources;

class ServerHookTests {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @RestController
    static class Routes {
        final AtomicInteger served = new AtomicInteger();

        @GetMapping("/ok")
        String ok() {
            served.incrementAndGet();
            return "ok";
        }

        @GetMapping("/throws")
        String fail() {
            throw new IllegalStateException("expected");
        }

        @GetMapping("/later")
        Mono<String> later() {
            return Mono.delay(Duration.ofMillis(20)).then(Mono.error(new ResponseStatusException(HttpStatus.CONFLICT)));
        }

        @GetMapping("/throws-later")
        Mono<String> failLater() {
            return Mono.delay(Duration.ofMillis(20)).then(Mono.error(new IllegalStateException("expected")));
        }

        @GetMapping("/never")
        Mono<String> never() {
            served.incrementAndGet();
            return Mono.never();
        }

        @GetMapping(value = "/stream", produces = "text/event-stream")
        Flux<String> stream() {
            return Flux.interval(Duration.ofMillis(10)).onBackpressureDrop().map(String::valueOf);
        }
    }

    @Import(Routes.class)
    static class Lifetime {
        static final List<Object> HEARD = new CopyOnWriteArrayList<>();

        @LifecycleHandler({"server.start", "server.stop"})
        void hear(Object event) {
            HEARD.add(event);
        }
    }

    @Import({Routes.class, AccessLog.class})
    static class Logged {}

    @BeforeEach
    void forget() {
        Lifetime.HEARD.clear();
    }

    @ParameterizedTest
    @EnumSource
    void eachRequestIsHeardOnceWithTheStatusThatItsClientGot(Stack stack) {
        try (var app = new WebApp(stack, Routes.class)) {
            var requests = app.record(Hooks.SERVER_REQUEST);
            var responses = app.record(Hooks.SERVER_RESPONSE);
            Map<String, Integer> statuses =
                    Map.of("/ok", 200, "/missing", 404, "/throws", 500, "/later", 409, "/throws-later", 500);

            statuses.forEach((path, status) ->
                    assertThat(get(app.url(path + "?key=hunter2")).join()).isEqualTo(status));
            Waits.until(() -> responses.size() >= statuses.size());
            app.awaitIdle();

            assertThat(requests)
                    .containsExactlyInAnyOrderElementsOf(statuses.keySet().stream()
                            .map(path -> new ServerRequestReceived("GET", path, "127.0.0.1"))
                            .toList());
            assertThat(responses)
                    .containsExactlyInAnyOrderElementsOf(statuses.keySet().stream()
                            .map(path -> new ServerResponseSent("GET", path, statuses.get(path), "127.0.0.1"))
                            .toList());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"WEBFLUX_ON_NETTY", "MVC_ON_TOMCAT"})
    void aRequestThatIsAbandonedStillEnds(Stack stack) throws IOException {
        try (var app = new WebApp(stack, Routes.class, "spring.mvc.async.request-timeout=1s")) {
            var responses = app.record(Hooks.SERVER_RESPONSE);
            try (Socket socket = ask(app, "/stream")) {
                assertThat(socket.getInputStream().read()).isPositive();
            }
            Waits.until(() -> responses.size() == 1);
            try (Socket socket = ask(app, "/never")) {
                Waits.until(() -> app.context.getBean(Routes.class).served.get() == 1);
            }
            Waits.until(() -> responses.size() == 2);

            // Tomcat notices that a client has left only when it writes, so there the request times out.
            assertThat(responses)
                    .extracting(ServerResponseSent::statusCode)
                    .containsExactly(200, stack == Stack.MVC_ON_TOMCAT ? 503 : ServerResponseSent.CLIENT_LEFT);
        }
    }

    /** Tomcat drops a few of these without completing them. */
    @Test
    void everyOneOfManyAbandonedStreamsEndsOnce() {
        int streams = 1000;
        try (var app = new WebApp(Stack.MVC_ON_TOMCAT, Routes.class)) {
            var responses = app.record(Hooks.SERVER_RESPONSE);
            ExecutorService clients = Executors.newFixedThreadPool(30);
            Runnable leaveEarly = () -> {
                try (Socket socket = ask(app, "/stream")) {
                    assertThat(socket.getInputStream().read()).isPositive();
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            };

            Stream.generate(() -> CompletableFuture.runAsync(leaveEarly, clients))
                    .limit(streams)
                    .toList()
                    .forEach(CompletableFuture::join);
            clients.shutdown();

            Waits.until(() -> responses.size() >= streams);
            assertThat(responses).hasSize(streams).allMatch(response -> response.statusCode() == 200);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"WEBFLUX_ON_NETTY", "MVC_ON_TOMCAT"})
    void theManagementServerIsNotMistakenForTheApplications(Stack stack) {
        int port;
        try (var app = new WebApp(
                stack,
                Lifetime.class,
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "server.servlet.context-path=/shop",
                "spring.webflux.base-path=/shop",
                "server.forward-headers-strategy=framework",
                "spring.main.lazy-initialization=true")) {
            port = app.port;
            var requests = app.record(Hooks.SERVER_REQUEST);
            String management = app.context.getEnvironment().getProperty("local.management.port");

            assertThat(get("http://127.0.0.1:" + management + "/actuator/health")
                            .join())
                    .isEqualTo(200);
            get(app.url("/shop/ok"), "X-Forwarded-For", "192.0.2.7").join();
            app.awaitIdle();

            assertThat(requests).containsExactly(new ServerRequestReceived("GET", "/shop/ok", "192.0.2.7"));
        }
        assertThat(Lifetime.HEARD)
                .containsExactly(
                        new ServerStart("http://127.0.0.1:" + port + "/shop", "127.0.0.1", port, true, null),
                        new ServerStop());
    }

    @ParameterizedTest
    @EnumSource(names = {"WEBFLUX_ON_NETTY", "MVC_ON_TOMCAT"})
    void aPortInUseIsAFailedStartAndNoStop(Stack stack) throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> WebApp.builder(stack, Lifetime.class, "server.port=" + taken.getLocalPort())
                            .run())
                    .hasCauseInstanceOf(PortInUseException.class);

            assertThat(Lifetime.HEARD).singleElement().isInstanceOfSatisfying(ServerStart.class, start -> {
                assertThat(start.success()).isFalse();
                assertThat(start.port()).isEqualTo(taken.getLocalPort());
                assertThat(start.error()).isInstanceOf(PortInUseException.class);
            });
        }
    }

    @Test
    void thePortIsClosedWhenTheStopIsHeard() {
        var connecting = new AtomicReference<Throwable>();
        try (var app = new WebApp(Stack.WEBFLUX_ON_NETTY, Routes.class)) {
            app.bus.on(
                    Hooks.SERVER_STOP,
                    stop -> connecting.set(catchThrowable(() -> ask(app, "/ok").close())));
        }
        assertThat(connecting.get()).isInstanceOf(SocketException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"server.request", "server.response"})
    void aFullQueueDelaysRequestsAndLeavesTheEventLoopFree(String hook) {
        try (var app = new WebApp(Stack.WEBFLUX_ON_NETTY, Routes.class, "lifecycle.bus.queue-capacity=1")) {
            var release = new CompletableFuture<Void>();
            var heard = new AtomicInteger();
            var stuck = app.bus.on(hook, event -> {
                heard.incrementAndGet();
                release.join();
            });
            get(app.url("/ok")).join();
            Waits.until(() -> heard.get() == 1);
            get(app.url("/ok")).join();
            if (hook.equals("server.response")) {
                get(app.url("/ok")).join();
                Waits.until(() -> app.bus.statistics().queuedEvents() == 2);
                // The loop that has queued the last response may not have noted yet that the queue is full.
                HttpResources.get()
                        .onServer(true)
                        .forEach(loop -> loop.submit(() -> {}).syncUninterruptibly());
            }
            // More than there are event loops, so that blocking would take them all.
            int many = 2 * Math.max(4, Runtime.getRuntime().availableProcessors());
            var held = Stream.generate(() -> get(app.url("/ok"))).limit(many).toList();
            if (hook.equals("server.request")) {
                Waits.until(() -> app.bus.statistics().queuedEvents() == 1 + many);
                stuck.close();
                assertThat(get(app.url("/missing")).join()).isEqualTo(404);
            } else {
                assertThat(held.get(many - 1)).failsWithin(Duration.ofMillis(300));
            }
            assertThat(held.get(many - 1)).isNotDone();

            release.complete(null);

            assertThat(held).allSatisfy(response -> assertThat(response.join()).isEqualTo(200));
        }
    }

    @Test
    void theExampleLogsAPathWithoutItsSecrets() {
        try (var app = new WebApp(Stack.WEBFLUX_ON_NETTY, Logged.class);
                var logs = new Logs()) {
            get(app.url("/bot123:hunter2/x;jsessionid=hunter2")).join();
            Waits.eventually(() -> assertThat(logs.containing("GET /bot123:***/x;jsessionid=*** 404"))
                    .hasSize(1));
        }
    }

    private static Socket ask(WebApp app, String path) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), app.port);
        socket.getOutputStream()
                .write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    private static CompletableFuture<Integer> get(String url, String... header) {
        var request = HttpRequest.newBuilder(URI.create(url));
        if (header.length > 0) {
            request.headers(header);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding())
                .thenApply(HttpResponse::statusCode);
    }
}

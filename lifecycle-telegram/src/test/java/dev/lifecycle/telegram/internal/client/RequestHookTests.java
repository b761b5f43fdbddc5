package dev.lifecycle.telegram.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.ClientRequestFailed;
import dev.lifecycle.hooks.ClientRequestSuccess;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.test.Answer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RequestHookTests extends ClientFixture {

    @Test
    void aCallIsAnnouncedOnceAndEachAttemptIsMetered() {
        List<Object> heard = new CopyOnWriteArrayList<>();
        List<String> attempts = new CopyOnWriteArrayList<>();
        bus.on("client.request", event -> heard.add(event));
        client.onAttempt((method, status, nanos) -> attempts.add(method + " " + status + " " + (nanos > 0)));
        answerFirst(Answer.reset(), Answer.error(403, "Forbidden: bot was blocked by the user"));

        Throwable failure = catchThrowable(deliver(client, 1, "a")::join).getCause();
        until(() -> heard.size() == 1);
        deliver(client, 1, "b").join();
        until(() -> heard.size() == 2);

        String url = telegram.apiUrl() + "/bot123456:***/sendMessage";
        assertThat((ClientRequestFailed) heard.get(0))
                .extracting("method", "url", "error", "attempts")
                .containsExactly("POST", url, failure, 2);
        assertThat((ClientRequestSuccess) heard.get(1))
                .extracting("url", "status")
                .containsExactly(url, 200);
        assertThat(attempts).containsExactly("sendMessage 0 true", "sendMessage 403 true", "sendMessage 200 true");
    }

    @Test
    void aHandlersOwnRequestDoesNotFeedItEvenThroughAnotherEvent() {
        bus.on(Hooks.CLIENT_REQUEST_SUCCESS, event -> {
            client.execute(message(9, "direct"));
            bus.fire("audit", null);
        });
        bus.on("audit", event -> client.execute(message(9, "indirect")));
        client.execute(message(1, "a"));
        assertThat(bus.awaitIdle(Duration.ofSeconds(30))).isTrue();
        assertThat(telegram.textsSentTo(9)).containsExactly("direct", "indirect");
    }

    @Test
    void aCallThatAHandlerChainsOntoAnotherIsNotAnnounced() {
        bus.on(
                Hooks.CLIENT_REQUEST_SUCCESS,
                (event, name) -> client.executeAsync(message(9, "first"))
                        .thenCompose(sent -> client.executeAsync(message(9, "second"))));

        client.execute(message(1, "a"));

        assertThat(bus.awaitIdle(Duration.ofSeconds(30))).isTrue();
        assertThat(telegram.textsSentTo(9)).containsExactly("first", "second");
    }

    @Test
    void aFullQueueDoesNotDeadlockAHandlerThatCalls() {
        try (var narrow = LifecycleBus.builder().queueCapacity(1).maxThreads(1).build();
                var caller = new BotApiClient(ClientSettings.of(options()), narrow)) {
            var heard = new AtomicInteger();
            narrow.on(Hooks.CLIENT_REQUEST_SUCCESS, event -> heard.incrementAndGet());
            narrow.on("work", event -> {
                caller.execute(message(1, "a"));
                caller.execute(message(1, "b"));
            });
            narrow.fire("work", null);
            until(() -> heard.get() == 2);
        }
    }

    @Test
    void aFailingListenerDoesNotFailTheCall() {
        client.onAttempt((method, status, nanos) -> {
            throw new IllegalStateException("meter");
        });
        assertThat(client.execute(message(1, "a")).getText()).isEqualTo("a");
    }
}

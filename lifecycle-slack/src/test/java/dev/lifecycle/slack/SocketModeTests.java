package dev.lifecycle.slack;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.testing.Logs;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SocketModeTests extends SlackFixture {

    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final Plugin recorder = Plugin.named("recorder").on(Trigger.message(), context -> {
        handled.add(context.text());
        return null;
    });

    private static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }

    @Test
    void aChatKeepsItsOrderThroughARenewedAndADroppedSocket() {
        run(recorder);
        int before = slack.calls("apps.connections.open").size();

        numbers(0, 100).forEach(ann::send);
        slack.renewSockets();
        Waits.until(() -> slack.calls("apps.connections.open").size() > before && handled.size() == 100);
        numbers(100, 200).forEach(ann::send);
        Waits.until(() -> slack.isIdle() && slack.openSockets() == 1);
        numbers(200, 300).forEach(ann::send);
        slack.dropSockets();
        numbers(300, 400).forEach(ann::send);
        kit.awaitIdle();

        assertThat(handled).isEqualTo(numbers(0, 400));
        assertThat(slack.openSockets()).isOne();
    }

    @Test
    void aChatKeepsItsOrderWhenItsMessagesAreSpreadOverTwoSockets() {
        run(recorder);
        int before = slack.calls("apps.connections.open").size();

        // The older socket is still being read when the newer one brings the next messages.
        IntStream.range(0, 1000).forEach(number -> {
            if (number == 100) {
                slack.renewSockets();
            }
            ann.send(Integer.toString(number));
        });

        Waits.until(() -> handled.size() == 1000
                && slack.isIdle()
                && slack.calls("apps.connections.open").size() > before);
        assertThat(handled).isEqualTo(numbers(0, 1000));
    }

    @Test
    void aSceneDoesNotExpireWhileItsAnswerWaitsForASocket() {
        run(asking());
        ann.send("/ask").expectReply("Name?");
        slack.failNext("apps.connections.open", 503, "service_unavailable");
        slack.failNext("apps.connections.open", 503, "service_unavailable");
        int before = slack.calls("apps.connections.open").size();
        slack.dropSockets();
        Waits.until(() -> slack.calls("apps.connections.open").size() > before);

        ann.send("Ann");
        kit.advance(Duration.ofMinutes(2));

        ann.expectReply("Hello, Ann").send("/ask").expectReply("Name?");
        kit.advance(Duration.ofMinutes(2));
        ann.expectReply("Too late");
    }

    @Test
    void aRenewedSocketIsClosedOnceTheNextIsOpen() {
        run(echo());
        int before = slack.calls("apps.connections.open").size();
        slack.failNext("apps.connections.open", 503, "service_unavailable");

        slack.renewSockets();
        ann.send("/echo meanwhile").expectReply("meanwhile");

        Waits.until(() -> slack.calls("apps.connections.open").size() == before + 2 && slack.openSockets() == 1);
        ann.send("after").expectReply("after");
    }

    @Test
    void nothingIsAcknowledgedBeforeItIsStoredAndALostLockClosesTheSocket() throws Exception {
        var offers = new CopyOnWriteArrayList<IncomingUpdate>();
        var stored = new CompletableFuture<Void>();
        var lost = new CompletableFuture<Void>();
        var adapter = new SlackAdapter(optionsFor(slack).appToken(slack.appToken()));
        try {
            adapter.open(kit.bus());
            adapter.connect(Set.of(IncomingUpdate.MESSAGE));
            adapter.startReceiving(new Intake() {
                @Override
                public CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates) {
                    offers.addAll(updates);
                    return stored;
                }

                @Override
                public CompletableFuture<Void> whenOpen() {
                    return lost.isDone() ? new CompletableFuture<>() : completedFuture(null);
                }

                @Override
                public CompletableFuture<Void> whenLockLost() {
                    return lost;
                }

                @Override
                public void online() {}

                @Override
                public void offline(Throwable cause) {}
            });
            ann.send("hello");

            Waits.until(() -> slack.retries() == 1);
            stored.complete(null);
            Waits.until(slack::isIdle);
            assertThat(offers)
                    .map(IncomingUpdate::id)
                    .hasSize(2)
                    .containsOnly(offers.get(0).id());

            lost.complete(null);
            Waits.until(() -> slack.openSockets() == 0);
        } finally {
            adapter.close();
        }
    }

    @Test
    void aRejectedTokenFailsTheStartAndIsNotQuoted() {
        var wrongBot =
                new SlackAdapter(SlackOptions.of(slack.appId(), "xoxb-wrong").apiUrl(slack.apiUrl()));
        var wrongApp = new SlackAdapter(optionsFor(slack).appToken("xapp-wrong"));

        assertThatThrownBy(() -> run(wrongBot, echo()))
                .hasMessageContaining("lifecycle.slack.token: invalid_auth")
                .hasMessageNotContaining("xoxb-wrong");
        assertThatThrownBy(() -> run(wrongApp, echo()))
                .hasMessageContaining("lifecycle.slack.app-token: invalid_auth")
                .hasMessageNotContaining("xapp-wrong");
        assertThatThrownBy(() -> new SlackAdapter(optionsFor(slack).appToken("secret\n1")))
                .isInstanceOf(SetupException.class)
                .hasMessageNotContaining("secret");
    }

    @Test
    void theLogTellsOfTheConnection() {
        try (var log = new Logs()) {
            run(echo());
            ann.send("hello").expectReply("hello");

            assertThat(log.containing("Connected to Slack")).hasSize(1);
        }
    }

    @Test
    void aTestThatExpectsADraftIsToldAtOnceWhatToExpectInstead() {
        assertThatThrownBy(() -> ann.expectDraft("Once")).hasMessageContaining("expectEdit");
    }
}

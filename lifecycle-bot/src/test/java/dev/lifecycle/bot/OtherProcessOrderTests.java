package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The order of replies and of the messages that another process queues. */
class OtherProcessOrderTests extends BotFixture {

    private final CompletableFuture<Void> accepted = new CompletableFuture<>();

    /** Notes each message when the platform takes it, which for one is only when the test says so. */
    private final class SlowPlatform extends TestAdapter {

        @Override
        public CompletableFuture<SentMessage> send(OutgoingMessage message) {
            String text = message.content().text();
            return (text.equals("queued") ? accepted : CompletableFuture.completedFuture(null)).thenCompose(taken -> {
                seen.add(text);
                return super.send(message);
            });
        }
    }

    @Test
    void theFirstReplyAfterAQuietTimeWaitsForWhatAnotherProcessHasQueued() {
        Bot sender = create(options(new SlowPlatform()).sendOnly());
        Bot receiver = start(options(new SlowPlatform()));
        try {
            platform.ask("1", "/echo before");
            sender.messenger().enqueue(Chat.of("1"), "queued").join();
            // The second of these begins when the first, which must find the message, has ended.
            int readings = storage.calls("busyLanes");
            Waits.until(() -> storage.calls("busyLanes") >= readings + 2);

            platform.say("1", "/echo reply");
            awaitOutcome(receiver, Outcome.HANDLED, 2);
        } finally {
            accepted.complete(null);
        }

        awaitSeen(3);
        assertThat(seen).containsExactly("before", "queued", "reply");
    }
}

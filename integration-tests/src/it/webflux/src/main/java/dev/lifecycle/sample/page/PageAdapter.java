package dev.lifecycle.sample.page;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SentMessage;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Carries the bot over the chat page's WebSockets. Each visitor is a user with a private chat. */
final class PageAdapter implements Adapter {

    static final String PLATFORM = "page";

    private final OpenPages pages;
    private volatile @Nullable Intake intake;

    PageAdapter(OpenPages pages) {
        this.pages = pages;
    }

    @Override
    public String platform() {
        return PLATFORM;
    }

    @Override
    public String accountId() {
        return "sample";
    }

    @Override
    public void startReceiving(Intake started) {
        intake = started;
    }

    /** Completes when the update is safe in the inbox. */
    CompletableFuture<Void> receive(PageUpdate update) {
        Intake current = intake;
        return current == null
                ? CompletableFuture.failedFuture(new IllegalStateException("The bot has not started"))
                : current.accept(List.of(update));
    }

    @Override
    public IncomingUpdate decode(byte[] payload) {
        return JsonMapper.shared().readValue(payload, PageUpdate.class);
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        String replaced = message.content().isReplacing() && message.cause() instanceof PageUpdate press
                ? press.pressedMessage()
                : null;
        return show(replaced == null ? UUID.randomUUID().toString() : replaced, message);
    }

    private CompletableFuture<SentMessage> show(String id, OutgoingMessage message) {
        // A visitor who has left may never return, so this is a refusal and not an outage to wait out.
        return pages.show(message.chat().id(), Frame.message(id, message))
                ? CompletableFuture.completedFuture(() -> id)
                : CompletableFuture.failedFuture(new IllegalStateException("The visitor has no page open"));
    }

    @Override
    public CompletableFuture<?> answerPress(IncomingUpdate press, @Nullable String notice) {
        if (notice != null) {
            pages.show(((PageUpdate) press).visitor(), Frame.notice(notice));
        }
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public Preview preview(Chat chat, IncomingUpdate cause, int draftId) {
        String id = UUID.randomUUID().toString();
        return new Preview() {
            @Override
            public CompletableFuture<?> show(String text) {
                return CompletableFuture.completedFuture(pages.show(chat.id(), Frame.draft(id, text)));
            }

            @Override
            public CompletableFuture<SentMessage> finish(OutgoingMessage message) {
                return PageAdapter.this.show(id, message);
            }

            @Override
            public Duration interval() {
                return Duration.ofMillis(100);
            }
        };
    }

    @Override
    public void stop() {
        pages.close();
    }
}

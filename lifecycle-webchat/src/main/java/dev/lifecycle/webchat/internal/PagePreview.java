package dev.lifecycle.webchat.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A draft on a visitor's pages. The real message names the same cause, and the page puts it in the draft's place. */
public record PagePreview(Adapter adapter, Visitors visitors, String visitor, String cause, int draftId)
        implements Preview {

    private static final int LONGEST_TEXT = 16_384;

    @Override
    public CompletableFuture<?> show(String text) {
        return show(Text.of(text));
    }

    @Override
    public CompletableFuture<?> show(Text text) {
        visitors.showDraft(visitor, PageJson.of(text).put("cause", cause).put("draft", draftId));
        return completedFuture(null);
    }

    @Override
    public CompletableFuture<SentMessage> finish(OutgoingMessage message) {
        return adapter.send(message);
    }

    @Override
    public boolean mustFinish() {
        return false;
    }

    @Override
    public int longestText() {
        return LONGEST_TEXT;
    }

    @Override
    public Duration interval() {
        return Duration.ofMillis(150);
    }

    @Override
    public Duration keepAlive() {
        return Visitor.DRAFT_LIFETIME.dividedBy(3);
    }
}

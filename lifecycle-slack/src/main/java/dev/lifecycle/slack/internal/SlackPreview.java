package dev.lifecycle.slack.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.slack.SlackException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Shows a draft as a message that is edited. Slack's own streams work only in threads and take only Markdown, in which a user's
 * text would not stay text.
 */
public final class SlackPreview implements Preview {

    private static final Duration FIRST_INTERVAL = Duration.ofMillis(300);
    private static final Duration EDIT_INTERVAL = Duration.ofSeconds(2);

    private final WebApi api;
    private final SlackSender sender;
    private final Chat chat;
    private volatile @Nullable String partId;
    private volatile Text shown = Text.of("");

    /** Whether the latest text was skipped, and so should soon be offered again. */
    private volatile boolean skipped;

    /** Whether a call was refused or its fate is unknown. Another could then only fail too, or post a duplicate. */
    private volatile boolean broken;

    public SlackPreview(WebApi api, SlackSender sender, Chat chat) {
        this.api = api;
        this.sender = sender;
        this.chat = chat;
    }

    @Override
    public CompletableFuture<?> show(String text) {
        return show(Text.of(text));
    }

    @Override
    public CompletableFuture<?> show(Text text) {
        String plain = text.toString();
        // A push may end between the halves of a character.
        if (broken
                || plain.isBlank()
                || text.equals(shown)
                || Character.isHighSurrogate(plain.charAt(plain.length() - 1))) {
            return completedFuture(null);
        }
        String posted = partId;
        skipped = posted != null && !api.limits.takeTurn(SlackLimits.DRAFTS).isZero();
        if (skipped) {
            return completedFuture(null);
        }
        Map<String, String> content = MessageBlocks.content(text, List.of());
        CompletableFuture<List<String>> call = posted == null
                ? sender.post(chat, content, false, WaitPolicy.NEVER)
                : sender.update(posted, content, WaitPolicy.NEVER);
        return Futures.then(call, (ids, failure) -> {
            skipped = failure instanceof SendDeferredException
                    && failure.getCause() instanceof SlackException cause
                    && cause.kind() != SlackException.Kind.UNKNOWN_FATE;
            broken = failure != null && !skipped;
            if (failure == null) {
                partId = ids.get(0);
                shown = text;
            }
            return call;
        });
    }

    @Override
    public CompletableFuture<SentMessage> finish(OutgoingMessage message) {
        return sender.send(message.with(progress()), WaitPolicy.UNTIL_CANCELLED);
    }

    @Override
    public boolean mustFinish() {
        return false;
    }

    @Override
    public SendProgress progress() {
        String posted = partId;
        return posted == null ? SendProgress.NONE : SendProgress.previewedBy(posted);
    }

    @Override
    public Text.Limits limits() {
        return MessageBlocks.LIMITS;
    }

    @Override
    public Duration interval() {
        return partId == null ? FIRST_INTERVAL : EDIT_INTERVAL;
    }

    @Override
    public Duration keepAlive() {
        return skipped ? EDIT_INTERVAL : Preview.super.keepAlive();
    }
}

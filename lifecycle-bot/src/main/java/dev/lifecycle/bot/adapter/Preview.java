package dev.lifecycle.bot.adapter;

import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Shows one message while it is still being written. The bot makes one call at a time. */
public interface Preview {

    /**
     * Shows the text so far, which is empty at first, and the same again to keep the preview alive. The real message
     * waits for the result, so fail rather than wait out a flood limit.
     */
    CompletableFuture<?> show(String text);

    /** What the bot calls. By default it shows the text without its formatting. */
    default CompletableFuture<?> show(Text text) {
        return show(text.toString());
    }

    /** Puts the real message in the preview's place, as {@link Adapter#send} would send it. */
    CompletableFuture<SentMessage> finish(OutgoingMessage message);

    /**
     * Whether the real message must go through {@link #finish}. If not, the bot sends it like any reply, which can be stored and
     * so holds up no update while it waits.
     */
    default boolean mustFinish() {
        return true;
    }

    /** The progress that such a reply starts with. It names the message that shows the preview, if there is one to replace. */
    default SendProgress progress() {
        return SendProgress.NONE;
    }

    /** The most UTF-16 units in one message. What is beyond goes to a new preview. */
    default int longestText() {
        return 4096;
    }

    /** All limits of one message. By default there is only {@link #longestText()}. */
    default Text.Limits limits() {
        return Text.Limits.of(longestText());
    }

    /** The least time between two calls of {@link #show}. */
    default Duration interval() {
        return Duration.ofMillis(300);
    }

    /** The most time between two calls of {@link #show}. */
    default Duration keepAlive() {
        return Duration.ofSeconds(20);
    }
}

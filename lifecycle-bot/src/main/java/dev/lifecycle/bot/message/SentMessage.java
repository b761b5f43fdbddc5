package dev.lifecycle.bot.message;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A message that the platform has accepted. */
public interface SentMessage {

    /** The platform's id for it. */
    String id();

    /** The platform's copy of its file, which can be sent again without an upload. Null if there is none, or it is not known here. */
    default @Nullable Media media() {
        return null;
    }

    /** As {@link #media}, for each of an album's files in order. */
    default List<Media> files() {
        Media media = media();
        return media == null ? List.of() : List.of(media);
    }

    /** The ids of all that it was sent as: a long text or an album is several of the platform's messages. Only its adapter reads them. */
    default List<String> partIds() {
        return List.of(id());
    }

    /**
     * Changes what it shows, through the outbox and in its chat's order. Without a file of its own, the content keeps the message's
     * file and becomes its caption. What does not fit follows as new messages.
     *
     * @return as {@link Messenger#send}, with the message as it then is. It fails if the message is gone, or has a file and the text is too long for a caption.
     */
    default CompletableFuture<SentMessage> edit(Reply content) {
        throw notFromBot();
    }

    /** As {@link #edit(Reply)}, with plain text and no buttons. */
    default CompletableFuture<SentMessage> edit(String text) {
        return edit(Reply.text(text));
    }

    /** Deletes it, through the outbox and in its chat's order. A message that is gone already counts as deleted. */
    default CompletableFuture<Void> delete() {
        throw notFromBot();
    }

    /**
     * Deletes it when that time has passed, even after a restart.
     *
     * @return completes when the deletion is stored, which in a transaction is at the commit
     * @throws IllegalArgumentException if the platform deletes no message that late, as Telegram after 48 hours
     */
    default CompletableFuture<Void> deleteAfter(Duration time) {
        throw notFromBot();
    }

    private static UnsupportedOperationException notFromBot() {
        return new UnsupportedOperationException(
                "Only a message that a Messenger or a context has given can be changed");
    }
}

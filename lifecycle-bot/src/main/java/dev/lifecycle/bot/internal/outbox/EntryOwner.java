package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.StoredEntry;
import org.jspecify.annotations.Nullable;

/** What stages bulk entries of its own in an outbox and accounts for them, as broadcasts do. No method blocks. */
public interface EntryOwner {

    /** Whether it has staged the entry. */
    boolean owns(StoredEntry entry);

    /** Whether its entry is a message. Any other is finished at once, for the sake of its effect. */
    boolean isMessage(StoredEntry entry);

    /** Whether its messages that fail for that reason are kept among the failed ones. */
    boolean keeps(MessageFailed.Reason reason);

    /**
     * What commits with the finish of its entry. That may stage further bulk entries.
     *
     * @param sent what the adapter gave; null if nothing was sent
     * @param failure why not, if that is known
     */
    FinishEffect effectOf(StoredEntry entry, @Nullable Object sent, MessageFailed.@Nullable Reason failure);

    /** Whether the reason is that the recipient has blocked the bot or is gone. */
    static boolean isUnreachable(MessageFailed.@Nullable Reason reason) {
        return reason == MessageFailed.Reason.BLOCKED || reason == MessageFailed.Reason.CHAT_GONE;
    }
}

package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The messages of chats that are away. Such a message leaves the outbox's queue and is staged again, due when it expires, so it takes
 * no memory and counts as no backlog. While a chat has any, its later messages join them, which keeps their order.
 *
 * <p>When the chat returns, a release entry goes into its lane. The job of that entry sends the first held message in place of one of
 * its own, and stages the next release entry.
 */
record HeldMessages(OutboxParts parts, String queue, Duration timeout) {

    private static final String HELD = "held:";
    private static final String RELEASE = "release:";

    /** Whether the entry is a held message, which enters the queue only when its time is over. */
    static boolean isHeld(StoredEntry entry) {
        return entry.id().startsWith(HELD);
    }

    static boolean isRelease(StoredEntry entry) {
        return entry.id().startsWith(RELEASE);
    }

    /** The entry under its message's own id. */
    static StoredEntry messageIn(StoredEntry held) {
        return new StoredEntry(0, held.id().substring(HELD.length()), held.lane(), held.payload(), 0, 0);
    }

    /** How many the chat has, counted up to that number. It blocks for the storage. */
    int count(String chat, int most) {
        return parts.storage().queues().timedBulk(queue, chat, most).size();
    }

    /** The oldest held message in the entry's chat. It blocks for the storage. */
    @Nullable
    StoredEntry firstInChatOf(StoredEntry entry) {
        String chat = Objects.toString(entry.lane(), "");
        List<StoredEntry> first =
                parts.breaker().call(() -> parts.storage().queues().timedBulk(queue, chat, 1));
        return first.isEmpty() ? null : messageIn(first.get(0));
    }

    StagingChange hold(StoredEntry message, Envelope envelope) {
        long latest = parts.clock().millis() + timeout.toMillis();
        long due = envelope.expiresAtMillis() == 0 ? latest : Math.min(latest, envelope.expiresAtMillis());
        String name = HELD + message.id();
        return new StagingChange.Put(
                queue, name, message.lane(), message.payload(), StagingChange.Priority.BULK, due, name);
    }

    StagingChange remove(StoredEntry message) {
        return new StagingChange.Remove(queue, HELD + message.id());
    }

    StagingChange release(@Nullable String chat) {
        return new StagingChange.Put(queue, RELEASE + Outbox.newId(), chat, new byte[0], StagingChange.Priority.NORMAL);
    }
}

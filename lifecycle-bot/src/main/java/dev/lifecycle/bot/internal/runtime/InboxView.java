package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.queue.internal.StoredQueueView;
import dev.lifecycle.queue.spi.QueueBacklog;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** An account's inbox for operators. Only a replay needs the inbox's lock, or in a cluster the topic. */
final class InboxView implements ManagedQueue {

    private static final String NOT_HELD = "This process does not hold the inbox, or cannot reach it";

    private final Account account;
    private final ManagedQueue stored;

    InboxView(BotParts parts, Account account) {
        this.account = account;
        this.stored = new StoredQueueView(
                "inbox:" + account.adapter.name(),
                parts.storage().queues(),
                Inbox.accountOf(account.adapter),
                parts.circuitBreaker(),
                parts.bus().clock(),
                payload -> new String(payload, StandardCharsets.UTF_8));
    }

    @Override
    public String name() {
        return stored.name();
    }

    @Override
    public QueueBacklog backlog() {
        return stored.backlog();
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return Inbox.keyedByChat(stored.failed(limit));
    }

    @Override
    public @Nullable String content(String id) {
        return stored.content(id);
    }

    @Override
    public boolean replay(String id) {
        try {
            return account.inbox()
                    .orElseThrow(() -> new IllegalStateException(NOT_HELD))
                    .replay(id)
                    .join();
        } catch (CompletionException refused) {
            throw new IllegalStateException(NOT_HELD, refused);
        }
    }

    @Override
    public boolean discard(String id) {
        return stored.discard(id);
    }
}

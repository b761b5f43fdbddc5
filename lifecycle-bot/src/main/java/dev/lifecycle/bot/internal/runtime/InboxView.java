package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.StoredQueueView;
import java.util.List;
import java.util.concurrent.CompletionException;

/** An account's inbox for operators. Only a replay needs the inbox's lock, or in a cluster the topic. */
final class InboxView extends StoredQueueView {

    private static final String NOT_HELD = "This process does not hold the inbox, or cannot reach it";

    private final Account account;

    InboxView(BotParts parts, Account account) {
        super(
                "inbox:" + account.adapter.name(),
                parts.storage().queues(),
                Inbox.accountOf(account.adapter),
                parts.circuitBreaker(),
                parts.bus().clock());
        this.account = account;
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return Inbox.keyedByChat(super.failed(limit));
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
}

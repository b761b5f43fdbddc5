package dev.lifecycle.bot.internal.broadcast;

import dev.lifecycle.bot.internal.broadcast.BroadcastTables.Recipient;
import dev.lifecycle.bot.internal.outbox.EntryOwner;
import dev.lifecycle.bot.internal.outbox.MessageTemplates;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.time.LifecycleClock;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The entries that an account's broadcasts put into its outbox. An entry's id says what it is, so even a message that
 * cannot be read is counted.
 *
 * @param queue the outbox's name in the storage
 */
record BroadcastEntries(String account, String queue, MessageTemplates templates, LifecycleClock clock)
        implements EntryOwner {

    private static final String PREFIX = "broadcast:";

    /** Followed by the list and the recipient's number. */
    private static final String MESSAGE = PREFIX + "to:";

    /** Followed by the list and its length. The payload is the broadcast's id. */
    private static final String BEGINNING = PREFIX + "begin:";

    private static final String TRIGGER = PREFIX + "feed:";

    /**
     * The changes that queue a recipient's message.
     *
     * @param files gives the files to send for those in the stored reply
     */
    List<StagingChange> message(
            BroadcastRow broadcast, Recipient recipient, byte[] reply, UnaryOperator<List<Media>> files) {
        String id = MESSAGE + broadcast.list + ":" + recipient.number();
        return templates.changesFor(id, reply, recipient.chat(), files, "broadcast " + broadcast.id);
    }

    /** An entry whose finish begins a broadcast. */
    StagingChange.Put beginning(String id, long list, long listed) {
        return control(BEGINNING + list + ":" + listed, id.getBytes(StandardCharsets.UTF_8));
    }

    /** An entry whose finish feeds the outbox. */
    StagingChange.Put trigger() {
        return control(TRIGGER + UUID.randomUUID(), new byte[0]);
    }

    private StagingChange.Put control(String id, byte[] payload) {
        return new StagingChange.Put(queue, id, PREFIX, payload, StagingChange.Priority.BULK);
    }

    @Override
    public boolean owns(StoredEntry entry) {
        return entry.id().startsWith(PREFIX);
    }

    @Override
    public boolean isMessage(StoredEntry entry) {
        return entry.id().startsWith(MESSAGE);
    }

    /** A list can have thousands of users who have left, and they would bury the real failures. */
    @Override
    public boolean keeps(MessageFailed.Reason reason) {
        return !EntryOwner.isUnreachable(reason);
    }

    @Override
    public FinishEffect effectOf(StoredEntry entry, @Nullable Object sent, MessageFailed.@Nullable Reason failure) {
        String id = entry.id();
        return new BroadcastStore.Change(account, tables -> {
            var ledger = new BroadcastLedger(tables, this, clock.millis());
            if (id.startsWith(BEGINNING)) {
                ledger.begin(new String(entry.payload(), StandardCharsets.UTF_8), part(id, 2), part(id, 3));
            } else if (sent instanceof SentMessage message) {
                ledger.count(part(id, 2), part(id, 3), BroadcastResult.SENT, message::files);
            } else if (isMessage(entry)) {
                BroadcastResult result =
                        EntryOwner.isUnreachable(failure) ? BroadcastResult.UNREACHABLE : BroadcastResult.FAILED;
                ledger.count(part(id, 2), part(id, 3), result, List::of);
            }
            ledger.feed();
        });
    }

    private static long part(String id, int index) {
        return Long.parseLong(id.split(":", -1)[index]);
    }
}

package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lays out an account's messages in the storage. A large message is kept apart, as a named entry of a queue that nobody runs,
 * and the outbox holds only a reference to it. So files never pass through the queue's memory. Thread-safe.
 */
public final class MessageStore {

    private static final int LARGEST_INLINE = 8 << 10;
    private static final int LONGEST_ERROR_MESSAGE = 1000;
    private static final Duration LONGEST_WAIT_FOR_ROOM = Duration.ofSeconds(30);

    private final ByteBudget unstoredFiles = new ByteBudget();
    private final OutboxParts parts;
    private final String queue;
    private final String apart;

    MessageStore(OutboxParts parts, String account) {
        this.parts = parts;
        this.queue = "outbox:" + account;
        this.apart = "outbox-content:" + account;
    }

    /** The name of the outbox in the storage. */
    public String queue() {
        return queue;
    }

    /**
     * The changes that queue a message, the last of which puts it into the outbox. This reads the message's files.
     *
     * @throws IllegalArgumentException if they are too large
     */
    public List<StagingChange> changesFor(String id, Envelope envelope, Body body) {
        List<StagingChange> changes = new ArrayList<>(2);
        byte[] payload = encode(id, envelope, body, changes);
        changes.add(new StagingChange.Put(
                queue,
                id,
                envelope.chat().id(),
                payload,
                envelope.bulk() ? StagingChange.Priority.BULK : StagingChange.Priority.NORMAL));
        return changes;
    }

    /** The change that has another made once the messages that now wait in the chat have gone. */
    public StagingChange afterMessagesOf(Chat chat, StagingChange.Put followUp) {
        return new StagingChange.Put(
                queue,
                QueueStorage.MARKER + UUID.randomUUID(),
                chat.id(),
                EntryCodec.followUp(followUp),
                StagingChange.Priority.NORMAL);
    }

    /** The change that queues the deletion when that time has passed. */
    StagingChange deletionAfter(Duration time, Body.Deletion deletion) {
        var envelope = new Envelope(deletion.chat(), Body.Deletion.METHOD, true, HookMarks.NONE, false, 0, null);
        return new StagingChange.Put(
                queue,
                Outbox.newId(),
                deletion.chat().id(),
                EntryCodec.message(envelope, deletion),
                StagingChange.Priority.BULK,
                parts.clock().millis() + Math.min(TimeUnit.MILLISECONDS.convert(time), Long.MAX_VALUE / 2),
                null);
    }

    /** The change that deletes what was sent at the end of its lifetime; null if it has none. */
    @Nullable
    StagingChange deletionOf(Body body, @Nullable Object sent) {
        if (!(body instanceof Body.Shown shown) || !(sent instanceof SentMessage message)) {
            return null;
        }
        OutgoingMessage outgoing = shown.message();
        Duration lifetime = outgoing.content().lifetime();
        return lifetime == null
                ? null
                : deletionAfter(lifetime, new Body.Deletion(outgoing.chat(), message.partIds(), outgoing.cause()));
    }

    /** The changes that keep among the failed messages one that was never queued. */
    List<StagingChange> changesForFailed(String id, Envelope envelope, Body body, Throwable cause) {
        List<StagingChange> changes = new ArrayList<>(3);
        byte[] payload = encode(id, envelope, body, changes);
        if (!changes.isEmpty()) {
            changes.add(removeApartLater(id));
        }
        changes.add(failure(id, envelope, payload, cause));
        return changes;
    }

    /** The change that keeps an encoded message among the failed ones. */
    StagingChange failure(String id, Envelope envelope, byte[] payload, Throwable cause) {
        String text = Objects.toString(cause.getMessage(), "");
        var description = new FailedEntry(
                id,
                parts.clock().instant(),
                cause.getClass().getName(),
                text.substring(0, Math.min(text.length(), LONGEST_ERROR_MESSAGE)),
                envelope.chat().id(),
                envelope.tag());
        return new StagingChange.Fail(queue, description, payload);
    }

    /**
     * Waits until few enough files are on their way into the storage.
     *
     * @return what to run once this message's files are stored
     * @throws RejectedExecutionException if the storage does not catch up
     */
    Runnable awaitRoomFor(Body body) {
        long bytes = fileBytes(body);
        if (bytes <= LARGEST_INLINE) {
            return () -> {};
        }
        ByteBudget.Claim claim = unstoredFiles.claim(bytes);
        if (!Deadline.in(LONGEST_WAIT_FOR_ROOM).await(claim.granted)) {
            claim.release();
            throw new RejectedExecutionException("Too many files already wait to be stored");
        }
        return claim::release;
    }

    /** Reads a message that is stored apart. */
    EntryFormat.Reader readApart(String id) throws IOException {
        return new EntryFormat.Reader(parts.breaker()
                .call(() -> Optional.ofNullable(parts.storage().queues().stagedPayload(apart, id)))
                .orElseThrow(() -> new IOException("The message's content is no longer stored")));
    }

    /** What goes with the finish of a message that is stored apart. */
    List<StagingChange> afterApart(String id, boolean failed) {
        return failed
                ? List.of(removeApartLater(id))
                : List.of(
                        new StagingChange.Remove(apart, id),
                        new StagingChange.Remove(queue, StagingChange.cleanUpName(id)));
    }

    /** The entry that removes the content when its failed message is dropped. */
    private StagingChange removeApartLater(String id) {
        return new StagingChange.Put(
                queue,
                "content of " + id,
                null,
                EntryCodec.followUp(new StagingChange.Remove(apart, id)),
                StagingChange.Priority.NORMAL,
                Long.MAX_VALUE,
                StagingChange.cleanUpName(id));
    }

    /** Gives the entry's payload, and adds the change that stores a large message apart. */
    private byte[] encode(String id, Envelope envelope, Body body, List<StagingChange> changes) {
        requireStorable(fileBytes(body));
        byte[] whole = EntryCodec.message(envelope, body);
        byte[] payload = whole;
        if (whole.length > LARGEST_INLINE) {
            changes.add(
                    new StagingChange.Put(apart, id, null, whole, StagingChange.Priority.NORMAL, Long.MAX_VALUE, id));
            payload = EntryCodec.reference(envelope, whole.length);
        }
        return body.progress().equals(SendProgress.NONE) ? payload : EntryCodec.withProgress(payload, body.progress());
    }

    static void requireStorable(long fileBytes) {
        if (fileBytes > ReplyCodec.MOST_FILE_BYTES) {
            throw new IllegalArgumentException("A message's files may take 50 MiB, and these take " + fileBytes
                    + " bytes. Give a larger one as a Path, or send it through the platform's own client.");
        }
    }

    private static long fileBytes(Body body) {
        return body instanceof Body.Call call
                ? call.call().files().values().stream()
                        .mapToLong(file -> file.content().length)
                        .sum()
                : body instanceof Body.Shown shown
                        ? ReplyCodec.fileBytes(shown.message().content())
                        : 0;
    }
}

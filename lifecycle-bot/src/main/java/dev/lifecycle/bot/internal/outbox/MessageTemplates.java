package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.queue.spi.StagingChange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.UnaryOperator;

/** Stores a reply that has no chat yet, and later makes bulk messages of it. Thread-safe. */
public final class MessageTemplates {

    private static final Chat NOBODY = Chat.of("");

    private final Outbox outbox;

    MessageTemplates(Outbox outbox) {
        this.outbox = outbox;
    }

    /** The reply as it is stored. Its expiry counts from now. */
    public byte[] encode(Reply reply) {
        var body = new Body.Message(new OutgoingMessage(NOBODY, reply, null, outbox.payloadType()));
        return EntryCodec.message(
                new Envelope(NOBODY, "", true, HookMarks.NONE, false, outbox.expiryOf(body), null), body);
    }

    /**
     * The file's content, or its absolute path if it is too large to store.
     *
     * @throws UncheckedIOException if it cannot be read
     */
    public static Media.Source storable(Media.Source file) {
        if (!(file instanceof Media.Local local)) {

            return file;
        }
        try {
            return Files.size(local.file()) > ReplyCodec.MOST_FILE_BYTES
                    ? new Media.Local(local.file().toAbsolutePath())
                    : new Media.Bytes(String.valueOf(local.file().getFileName()), Files.readAllBytes(local.file()));
        } catch (IOException unreadable) {
            throw new UncheckedIOException("Could not read " + local.file(), unreadable);
        }
    }

    /** Throws an {@link IllegalArgumentException} if the reply's files are too large for one message. */
    public static void requireStorable(Reply reply) {
        MessageStore.requireStorable(ReplyCodec.fileBytes(reply));
    }

    /** Whether a message made of it would fail at once, whatever its file. */
    public boolean isUnsendable(byte[] template) {
        try {
            return EntryCodec.envelopeOf(new EntryFormat.Reader(template))
                    .hasExpired(outbox.parts.clock().millis());
        } catch (IOException | RuntimeException unreadable) {
            return true;
        }
    }

    /**
     * The changes that queue it for the chat. If it cannot be read, the message is queued all the same and fails.
     *
     * @param files gives the files to send for the template's, if it has any
     */
    public List<StagingChange> changesFor(
            String id, byte[] template, Chat chat, UnaryOperator<List<Media>> files, String origin) {
        try {
            var entry = new EntryFormat.Reader(template);
            Envelope stored = EntryCodec.envelopeOf(entry);
            OutgoingMessage message = ((Body.Message) EntryCodec.bodyOf(entry, stored, outbox.adapter)).message();
            List<Media> inTemplate = message.content().files();
            Reply reply =
                    inTemplate.isEmpty() ? message.content() : message.content().with(files.apply(inTemplate));
            var body = new Body.Message(new OutgoingMessage(chat, reply, null, message.payloadType()));
            var envelope = new Envelope(
                    chat, body.method(outbox.adapter), true, HookMarks.NONE, false, stored.expiresAtMillis(), origin);
            return outbox.store().changesFor(id, envelope, body);
        } catch (Exception unreadable) {
            return List.of(new StagingChange.Put(
                    outbox.store().queue(), id, chat.id(), new byte[0], StagingChange.Priority.BULK));
        }
    }
}

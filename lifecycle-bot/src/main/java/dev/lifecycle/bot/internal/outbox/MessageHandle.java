package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A message as applications get it: its edits and its deletion go through the outbox. Thread-safe.
 *
 * @param cause the update that it answered, or is
 */
record MessageHandle(
        DefaultMessenger messenger,
        Chat chat,
        SentMessage sent,
        @Nullable IncomingUpdate cause) implements SentMessage {

    @Override
    public String id() {
        return sent.id();
    }

    @Override
    public List<String> partIds() {
        return sent.partIds();
    }

    @Override
    public @Nullable Media media() {
        return sent.media();
    }

    @Override
    public List<Media> files() {
        return sent.files();
    }

    @Override
    public CompletableFuture<SentMessage> edit(Reply content) {
        var edit = new Body.Edit(partIds(), new OutgoingMessage(chat, content, cause, messenger.payloadType()));
        return messenger
                .queue(chat, edit, true)
                .forUser(edited -> new MessageHandle(messenger, chat, (SentMessage) edited, cause));
    }

    @Override
    public CompletableFuture<Void> delete() {
        return messenger.queue(chat, deletion(), true).endForUser();
    }

    @Override
    public CompletableFuture<Void> deleteAfter(Duration time) {
        return messenger.deleteLater(deletion(), time);
    }

    private Body.Deletion deletion() {
        return new Body.Deletion(chat, partIds(), cause);
    }

    @Override
    public String toString() {
        return "message " + id() + " in chat " + chat.id();
    }
}

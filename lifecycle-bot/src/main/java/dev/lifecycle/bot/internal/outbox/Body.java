package dev.lifecycle.bot.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.EncodedCall;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.internal.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What is sent: one of the bot's own messages, a change to one, or a call of the platform's API. */
public sealed interface Body {

    /** The platform's name for the call that sends it. */
    String method(Adapter adapter);

    /** As {@link Adapter#trySend}. The future gives a {@link SentMessage}, or the bytes of a call's answer. */
    default CompletableFuture<?> trySend(Adapter adapter, Duration patience, String id) {
        return send(adapter, new SendTerms(false, CompletableFuture.completedFuture(null), id));
    }

    /** As {@link Adapter#send(OutgoingMessage, SendTerms)}. */
    CompletableFuture<?> send(Adapter adapter, SendTerms terms);

    /** How long it may wait, or null for any time. */
    default @Nullable Duration expiry() {
        return this instanceof Shown shown ? shown.message().content().expiry() : null;
    }

    /** What the chat already shows of it. */
    default SendProgress progress() {
        return this instanceof Shown shown ? shown.message().progress() : SendProgress.NONE;
    }

    /** The same, to go on from there. */
    default Body from(SendProgress reached) {
        return this instanceof Shown shown ? shown.with(shown.message().with(reached)) : this;
    }

    /** One that shows a {@link Reply}. */
    sealed interface Shown extends Body {

        /** The reply, and where it goes. */
        OutgoingMessage message();

        /** The same with another reply. */
        default Shown with(Reply content) {
            OutgoingMessage before = message();
            return with(new OutgoingMessage(
                    before.chat(), content, before.cause(), before.payloadType(), before.progress()));
        }

        private Shown with(OutgoingMessage after) {
            return this instanceof Edit edit ? new Edit(edit.partIds(), after) : new Message(after);
        }
    }

    /** A message in the terms that all platforms share. */
    record Message(OutgoingMessage message) implements Shown {

        @Override
        public String method(Adapter adapter) {
            return adapter.methodFor(message);
        }

        @Override
        public CompletableFuture<?> trySend(Adapter adapter, Duration patience, String id) {
            return adapter.trySend(message, patience, id);
        }

        @Override
        public CompletableFuture<?> send(Adapter adapter, SendTerms terms) {
            return adapter.send(message, terms);
        }
    }

    /** New content for a message that was sent. */
    record Edit(List<String> partIds, OutgoingMessage message) implements Shown {

        @Override
        public String method(Adapter adapter) {
            return "edit";
        }

        @Override
        public CompletableFuture<?> send(Adapter adapter, SendTerms terms) {
            return adapter.edit(partIds, message, terms);
        }
    }

    /**
     * The deletion of a message.
     *
     * @param cause the update that the message answered, or is
     */
    record Deletion(
            Chat chat, List<String> partIds, @Nullable IncomingUpdate cause) implements Body {

        static final String METHOD = "delete";

        @Override
        public String method(Adapter adapter) {
            return METHOD;
        }

        @Override
        public CompletableFuture<?> send(Adapter adapter, SendTerms terms) {
            CompletableFuture<?> deleting = adapter.delete(chat, partIds, cause, terms);
            return Futures.cancelling(deleting.thenApply(any -> new StoredIds(partIds)), deleting);
        }
    }

    /** A call that the adapter has encoded. */
    record Call(EncodedCall call) implements Body {

        /** Encodes the method, in answer to its cause if it has one, or throws an {@link IllegalArgumentException}. */
        public static Call of(Object method, Adapter adapter, @Nullable IncomingUpdate cause) {
            requireNonNull(method, "method");
            return new Call(
                    cause == null
                            ? adapter.calls().encode(method)
                            : adapter.calls().encodeAnswer(method, cause));
        }

        @Override
        public String method(Adapter adapter) {
            return call.method();
        }

        @Override
        public CompletableFuture<?> trySend(Adapter adapter, Duration patience, String id) {
            return adapter.calls().trySend(call, patience);
        }

        @Override
        public CompletableFuture<?> send(Adapter adapter, SendTerms terms) {
            return adapter.calls().send(call, terms);
        }
    }
}

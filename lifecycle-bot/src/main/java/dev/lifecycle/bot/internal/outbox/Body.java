package dev.lifecycle.bot.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.EncodedCall;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.bot.message.SentMessage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What is sent: one of the bot's own messages, or a call of the platform's API. */
public sealed interface Body {

    /** The platform's name for the call that sends it. */
    String method(Adapter adapter);

    /** As {@link Adapter#trySend}. The future gives a {@link SentMessage}, or the bytes of a call's answer. */
    CompletableFuture<?> trySend(Adapter adapter, Duration patience);

    /** As {@link Adapter#send(OutgoingMessage, SendTerms)}. */
    CompletableFuture<?> send(Adapter adapter, SendTerms terms);

    /** How long it may wait, or null for any time. */
    default @Nullable Duration expiry() {
        return null;
    }

    /** A message in the terms that all platforms share. */
    record Message(OutgoingMessage message) implements Body {

        @Override
        public String method(Adapter adapter) {
            return adapter.methodFor(message);
        }

        @Override
        public CompletableFuture<?> trySend(Adapter adapter, Duration patience) {
            return adapter.trySend(message, patience);
        }

        @Override
        public CompletableFuture<?> send(Adapter adapter, SendTerms terms) {
            return adapter.send(message, terms);
        }

        @Override
        public @Nullable Duration expiry() {
            return message.content().expiry();
        }
    }

    /** A call that the adapter has encoded. */
    record Call(EncodedCall call) implements Body {

        /** Encodes the method, or throws an {@link IllegalArgumentException}. */
        public static Call of(Object method, Adapter adapter) {
            return new Call(adapter.calls().encode(requireNonNull(method, "method")));
        }

        @Override
        public String method(Adapter adapter) {
            return call.method();
        }

        @Override
        public CompletableFuture<?> trySend(Adapter adapter, Duration patience) {
            return adapter.calls().trySend(call, patience);
        }

        @Override
        public CompletableFuture<?> send(Adapter adapter, SendTerms terms) {
            return adapter.calls().send(call, terms);
        }
    }
}

package dev.lifecycle.bot.adapter;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Lets calls of a platform's own API go through the outbox, as {@code context.send(method)} asks. Thread-safe. */
public interface CallSender {

    /**
     * Reads the method and its files now, so that later changes to them do not matter.
     *
     * @throws IllegalArgumentException if it is no method of this platform, or is faulty
     */
    EncodedCall encode(Object method);

    /**
     * As {@link #encode(Object)}, for a call in answer to that update. If the chat's other members cannot see the update, they
     * must not see the answer.
     *
     * @throws IllegalArgumentException also if the answer cannot be kept from them
     */
    default EncodedCall encodeAnswer(Object method, IncomingUpdate cause) {
        return encode(method);
    }

    /** As {@link Adapter#trySend}. The future gives the platform's answer, which the bot may store. */
    CompletableFuture<byte[]> trySend(EncodedCall call, Duration patience);

    /** As {@link Adapter#send(OutgoingMessage, SendTerms)}. */
    CompletableFuture<byte[]> send(EncodedCall call, SendTerms terms);

    /** The result that the answer holds for the method that was encoded. */
    Object resultOf(Object method, byte[] answer);
}

package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.internal.KeyedExecutor;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Lets each chat's messages take turns in this process, until each is sent or on its way into the storage. Thread-safe. */
final class ChatTurns {

    private final KeyedExecutor<String> chats = new KeyedExecutor<>(Runnable::run, Integer.MAX_VALUE);
    private final Set<PendingMessage> unsafe = ConcurrentHashMap.newKeySet();

    /** Counts the message as pending until it is safe. */
    void track(PendingMessage message) {
        unsafe.add(message);
        message.safe().whenComplete((nothing, failure) -> unsafe.remove(message));
    }

    /** Runs the step behind the chat's others. It keeps the turn until its result completes, or not at all if that is null. */
    void inTurn(String chat, KeyedExecutor.Task step) {
        chats.submit(chat, step);
    }

    int pending() {
        return unsafe.size();
    }

    /** Completes when all that is pending now is safe. */
    CompletableFuture<Void> whenSafe() {
        return CompletableFuture.allOf(unsafe.stream().map(PendingMessage::safe).toArray(CompletableFuture[]::new));
    }

    /** Gives up on the pending messages that the filter accepts, and tells how many those were. */
    int abort(Predicate<PendingMessage> filter) {
        List<PendingMessage> aborted = unsafe.stream().filter(filter).toList();
        // All are marked first, or the end of one would let the next of its chat start.
        aborted.forEach(message -> message.aborted = true);
        aborted.forEach(message -> message.fail(new CancellationException("The bot has stopped")));
        return aborted.size();
    }
}

package dev.lifecycle.bot.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.queue.internal.WriteBarrier;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Stores what the application sends, in its transaction where it has one. Thread-safe. */
final class DefaultMessenger implements Messenger {

    /** How long a write in a transaction waits for the chat's earlier messages to be stored, so as not to overtake them. */
    private static final Duration LONGEST_WAIT_FOR_EARLIER = Duration.ofSeconds(2);

    /** By chat, completes when its committed messages are stored. They may wait for a reply, or for a group commit. */
    private final Map<String, CompletableFuture<Void>> unstored = new ConcurrentHashMap<>();

    private final Outbox outbox;
    private volatile PayloadType payloadType = PayloadType.BASE64;

    DefaultMessenger(Outbox outbox) {
        this.outbox = outbox;
    }

    PayloadType payloadType() {
        return payloadType;
    }

    void setPayloadType(PayloadType type) {
        payloadType = type;
    }

    @Override
    public CompletableFuture<SentMessage> send(Chat chat, Reply message) {
        return queue(chat, bodyOf(chat, message), true)
                .forUser(sent -> new MessageHandle(this, chat, (SentMessage) sent, null));
    }

    @Override
    public SentMessage message(Chat chat, String... partIds) {
        if (partIds.length == 0) {
            throw new IllegalArgumentException("A message has at least one id");
        }
        return new MessageHandle(this, chat, new StoredIds(List.of(partIds)), null);
    }

    CompletableFuture<Void> deleteLater(Body.Deletion deletion, Duration time) {
        CallerTransaction transaction = outbox.parts.transactions().get();
        CompletableFuture<Void> stored = outbox.stageLater(outbox.store().deletionAfter(time, deletion), transaction);
        if (ThreadContext.unitOfWork() instanceof WriteBarrier barrier) {
            barrier.finishAfter(stored);
        }
        var result = new SendFuture<Void>(
                transaction == null ? CompletableFuture.completedFuture(true) : transaction.fate());
        Executor forCaller = ThreadContext.carryThrough(outbox.parts.callbacks().forCaller());
        Futures.relay(stored.whenCompleteAsync((nothing, failure) -> {}, forCaller), result);
        return result;
    }

    @Override
    public <T> CompletableFuture<T> send(Chat chat, Object method, Class<T> resultType) {
        return queue(chat, Body.Call.of(method, outbox.adapter), true).forUser(outbox.resultOf(method, resultType));
    }

    @Override
    public CompletableFuture<Void> enqueue(Chat chat, Reply message) {
        return queue(chat, bodyOf(chat, message), false).endForUser();
    }

    private Body bodyOf(Chat chat, Reply message) {
        return new Body.Message(new OutgoingMessage(chat, message, null, payloadType));
    }

    PendingMessage queue(Chat chat, Body body, boolean awaited) {
        UpdateScope scope = UpdateScope.current();
        // The user who caused the update waits for it as for a reply.
        boolean inOwnChat = scope != null && scope.isIn(chat.id());
        CallerTransaction transaction = outbox.parts.transactions().get();
        PendingMessage message = outbox.begin(chat, body, !inOwnChat, awaited, transaction);
        if (message.result.isDone()) {
            return message;
        }
        if (ThreadContext.unitOfWork() instanceof WriteBarrier barrier) {
            barrier.finishAfter(message.safe());
        }
        if (awaited && outbox.receipts.waiting() >= Receipts.MOST_WAITING) {
            refuse(
                    message,
                    new RejectedExecutionException(
                            Receipts.MOST_WAITING
                                    + " futures of messages are incomplete. Use enqueue or a broadcast, which have no such limit."));
        } else if (transaction == null || (inOwnChat && requireNonNull(scope).hasReplied())) {
            // In a transaction it would overtake the update's replies, which wait for the commit.
            storeInTurn(message);
        } else {
            storeIn(transaction, message);
        }
        message.commit.thenRun(() -> holdLaterWrites(message));
        return message;
    }

    private void holdLaterWrites(PendingMessage message) {
        if (!message.safe().isDone()) {
            CompletableFuture<Void> all = unstored.merge(message.chatId(), message.safe(), CompletableFuture::allOf);
            all.thenRun(() -> unstored.remove(message.chatId(), all));
        }
    }

    private void storeInTurn(PendingMessage message) {
        String id = message.id;
        List<StagingChange> changes;
        try {
            Runnable freeRoom = message.commit.isDone() ? outbox.store().awaitRoomFor(message.body) : () -> {};
            message.safe().thenRun(freeRoom);
            changes = outbox.store().changesFor(id, message.envelope, message.body);
        } catch (RuntimeException unstorable) {
            refuse(message, unstorable);
            return;
        }
        outbox.inTurnAfterCommit(message, () -> {
            follow(message, outbox.write(id, message, changes, null));
            return null;
        });
    }

    /** What the write throws is passed on, since it has spoilt the transaction. */
    private void storeIn(CallerTransaction transaction, PendingMessage message) {
        String id = message.id;
        try {
            List<StagingChange> changes = outbox.store().changesFor(id, message.envelope, message.body);
            CompletableFuture<Void> earlier = unstored.get(message.chatId());
            if (earlier != null) {
                Deadline.in(LONGEST_WAIT_FOR_EARLIER).await(earlier);
            }
            message.commit.thenAccept(committed -> {
                if (committed) {
                    outbox.hooks.sending(message.envelope);
                }
            });
            follow(message, outbox.write(id, message, changes, transaction));
        } catch (RuntimeException unstored) {
            message.fail(unstored);
            throw unstored;
        }
    }

    private void follow(PendingMessage message, CompletableFuture<Void> stored) {
        stored.whenComplete((nothing, wrapped) -> {
            Throwable failure = wrapped == null ? null : Failures.unwrap(wrapped);
            if (failure == null) {
                outbox.stored(message);
            } else if (failure instanceof CancellationException) {
                message.fail(failure);
            } else {
                refuse(message, failure);
            }
        });
    }

    private void refuse(PendingMessage message, Throwable cause) {
        outbox.hooks.warn(message.envelope.chat(), cause);
        message.fail(cause);
    }
}

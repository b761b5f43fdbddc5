package dev.lifecycle.bot.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.internal.monitor.UpdateOrigin;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SendFailedException;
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
import org.jspecify.annotations.Nullable;

/** Stores what the application sends, in its transaction where it has one. Thread-safe. */
final class DefaultMessenger implements Messenger {

    /** How long a write in a transaction waits for the chat's earlier messages to be stored, so as not to overtake them. */
    private static final Duration LONGEST_WAIT_FOR_EARLIER = Duration.ofSeconds(5);

    private static final CompletableFuture<Boolean> HAS_ROOM = CompletableFuture.completedFuture(true);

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
        return sendMessage(chat, message, ephemeralCause());
    }

    CompletableFuture<SentMessage> sendMessage(Chat chat, Reply message, @Nullable IncomingUpdate answered) {
        IncomingUpdate cause = ifEphemeral(answered, chat);
        return queue(chat, bodyOf(chat, message, cause), true)
                .forUser(sent -> new MessageHandle(this, chat, (SentMessage) sent, cause));
    }

    @Override
    public SentMessage message(Chat chat, String... partIds) {
        if (partIds.length == 0) {
            throw new IllegalArgumentException("A message has at least one id");
        }
        return new MessageHandle(this, chat, new StoredIds(List.of(partIds)), null);
    }

    CompletableFuture<Void> deleteLater(Body.Deletion deletion, Duration time) {
        outbox.adapter.checkDeletionAfter(time);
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
        return sendCall(chat, method, resultType, ephemeralCause());
    }

    <T> CompletableFuture<T> sendCall(
            Chat chat, Object method, Class<T> resultType, @Nullable IncomingUpdate answered) {
        Body call = Body.Call.of(method, outbox.adapter, ifEphemeral(answered, chat));
        return queue(chat, call, true).forUser(outbox.resultOf(method, resultType));
    }

    @Override
    public CompletableFuture<Void> enqueue(Chat chat, Reply message) {
        return enqueueMessage(chat, message, ephemeralCause());
    }

    CompletableFuture<Void> enqueueMessage(Chat chat, Reply message, @Nullable IncomingUpdate answered) {
        return queue(chat, bodyOf(chat, message, ifEphemeral(answered, chat)), false)
                .endForUser();
    }

    @Override
    public Messenger publicly() {
        return new AnsweringMessenger(this, null);
    }

    private @Nullable IncomingUpdate ephemeralCause() {
        return UpdateOrigin.ephemeralCause(outbox.adapter.platform(), outbox.adapter::decode);
    }

    /** A message needs its cause only to be kept as private as that. */
    private static @Nullable IncomingUpdate ifEphemeral(@Nullable IncomingUpdate answered, Chat chat) {
        return answered != null && answered.isEphemeralIn(chat) ? answered : null;
    }

    private Body bodyOf(Chat chat, Reply message, @Nullable IncomingUpdate cause) {
        return new Body.Message(new OutgoingMessage(chat, message, cause, payloadType));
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
            barrier.finishAfter(message.kept());
        }
        UpdateScope answered = inOwnChat ? scope : null;
        SendFailedException overflow = outbox.capacity.refusalFor(chat.id());
        if (overflow != null) {
            overflow(message, overflow);
        } else if (awaited && outbox.receipts.waiting() >= Receipts.MOST_WAITING) {
            refuse(
                    message,
                    new RejectedExecutionException(
                            Receipts.MOST_WAITING
                                    + " futures of messages are incomplete. Use enqueue or a broadcast, which have no such limit."));
        } else if (transaction == null || (inOwnChat && requireNonNull(scope).hasReplied())) {
            // In a transaction it would overtake the update's replies, which wait for the commit.
            storeInTurn(message, answered);
        } else if (answered == null || awaitRoom(answered, message)) {
            storeIn(transaction, message);
        } else {
            overflow(message, outbox.capacity.refusalOfAnswer());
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

    /** What a handler sends to its own chat counts against the chat's capacity, as its replies do. */
    private CompletableFuture<Boolean> roomFor(UpdateScope answered, PendingMessage message) {
        int capacity = outbox.parts.chatCapacity();
        // A refusal is not kept, since work that the handler began may send long after the chat has caught up.
        return answered.knowsRoom() && answered.settleRoom(true)
                ? HAS_ROOM
                : outbox.backlogs.count(message.chatId(), capacity).handle((waiting, unknown) -> {
                    boolean room = unknown != null || waiting < capacity;
                    return answered.settleRoom(room) || room;
                });
    }

    /** A chat whose messages cannot be counted in time is taken to have room. */
    private boolean awaitRoom(UpdateScope answered, PendingMessage message) {
        CompletableFuture<Boolean> room = roomFor(answered, message);
        return !Deadline.in(LONGEST_WAIT_FOR_EARLIER).await(room) || room.join();
    }

    private void overflow(PendingMessage message, SendFailedException cause) {
        outbox.inTurnAfterCommit(message, () -> {
            outbox.keepAsFailed(message, cause, null);
            return null;
        });
    }

    private void storeInTurn(PendingMessage message, @Nullable UpdateScope answered) {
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
        outbox.inTurnAfterCommit(
                message,
                () -> (answered == null ? HAS_ROOM : roomFor(answered, message))
                        .thenAccept(room -> {
                            if (room) {
                                follow(message, outbox.write(id, message, changes, null));
                            } else {
                                outbox.keepAsFailed(message, outbox.capacity.refusalOfAnswer(), null);
                            }
                        })
                        .exceptionally(unstored -> {
                            refuse(message, Failures.unwrap(unstored));
                            return null;
                        }));
    }

    /** What the write throws is passed on, since it has spoilt the transaction. */
    private void storeIn(CallerTransaction transaction, PendingMessage message) {
        String id = message.id;
        try {
            List<StagingChange> changes = outbox.store().changesFor(id, message.envelope, message.body);
            CompletableFuture<Void> earlier = unstored.get(message.chatId());
            if (earlier != null && !canJoin(transaction)) {
                // It goes to the same writer, so an outage of the storage need not fail the application's transaction.
                earlier = outbox.afterTurnsOf(message.chatId());
            }
            if (earlier != null && !Deadline.in(LONGEST_WAIT_FOR_EARLIER).await(earlier)) {
                throw new RejectedExecutionException(
                        "An earlier message for chat %s is still not stored after %d s, and this one would overtake it. Try again later."
                                .formatted(message.chatId(), LONGEST_WAIT_FOR_EARLIER.toSeconds()));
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

    private boolean canJoin(CallerTransaction transaction) {
        return outbox.parts.storage().queues().stageIn(transaction, List.of());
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
        message.refusal = cause;
        message.fail(cause);
    }
}

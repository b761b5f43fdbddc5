package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reply's turn in its chat. The reply is sent at once, with no write, unless stored messages are ahead of it or the
 * platform makes it wait. Then it is stored.
 *
 * @param preview shows the reply while it is being written, if it is a draft's
 */
record ReplyTurn(
        Outbox outbox,
        PendingMessage message,
        ReplyGroup group,
        PendingMessage.Role role,
        @Nullable Preview preview) {

    private static final Logger log = LoggerFactory.getLogger(ReplyTurn.class);

    /** A wait this short costs less than storing the reply, and is below the first back-off of an outage. */
    private static final Duration PATIENCE = Duration.ofMillis(300);

    /** The bot's own notices are left out while a chat has this many messages waiting. */
    private static final int BACKLOG_WITHOUT_NOTICES = 5;

    private static final CompletableFuture<Void> OVER = CompletableFuture.completedFuture(null);

    /** Gives a future for the end of the turn. */
    CompletableFuture<?> take() {
        if (message.aborted) {
            return OVER;
        }
        if (preview != null && preview.mustFinish()) {
            return await(body -> preview.finish(((Body.Message) body).message()), false);
        }
        if (preview != null) {
            message.body = message.body.from(preview.progress());
        }
        boolean exact = role == PendingMessage.Role.NOTICE || !group.update.knowsRoom();
        return outbox.backlogs
                .count(message.chatId(), exact ? outbox.parts.chatCapacity() : 1)
                .thenCompose(this::behind);
    }

    private CompletableFuture<Void> behind(int waiting) {
        if (message.aborted) {
            return OVER;
        }
        if (role == PendingMessage.Role.NOTICE && waiting >= BACKLOG_WITHOUT_NOTICES) {
            log.debug("Left out a notice, as {} messages wait in chat {}", waiting, message.chatId());
            message.succeed(null);
            return OVER;
        }
        if (!group.update.settleRoom(waiting < outbox.parts.chatCapacity())) {
            return failed(outbox.capacity.refusalOfAnswer());
        }
        return waiting > 0 ? store() : await(body -> body.trySend(outbox.adapter, PATIENCE, message.id), true);
    }

    private CompletableFuture<Void> await(Function<Body, CompletableFuture<?>> call, boolean mayStore) {
        CompletableFuture<?> sending = outbox.deliver(message.envelope, message.body, call);
        Futures.cancelling(message.result, sending);
        return sending.handle((result, wrapped) -> {
                    if (wrapped == null) {
                        sent(result);
                        return OVER;
                    }
                    if (message.aborted) {
                        return OVER;
                    }
                    Throwable failure = Failures.unwrap(wrapped);
                    if (!(mayStore && failure instanceof SendDeferredException deferral)) {
                        return failed(failure);
                    }
                    SendProgress reached = deferral.progress();
                    if (reached != null) {
                        message.body = message.body.from(reached);
                    }
                    return store();
                })
                .thenCompose(rest -> rest);
    }

    /** The update is not finished before the message's deletion is stored, if it is to have one. */
    private void sent(Object result) {
        StagingChange deletion = outbox.store().deletionOf(message.body, result);
        (deletion == null ? OVER : outbox.stageLater(deletion, null)).whenComplete((nothing, unstored) -> {
            if (unstored != null) {
                log.warn(
                        "Could not store the deletion of a message in chat {}: {}",
                        message.chatId(),
                        Failures.unwrap(unstored).toString());
            }
            outbox.hooks.sent(
                    message.envelope, group.update.job(), message.hookExecutor, () -> message.succeed(result));
        });
    }

    /** Encoding may read a file, which must not happen on the adapter's thread. */
    private CompletableFuture<Void> store() {
        return CompletableFuture.runAsync(this::write, outbox.parts.callbacks())
                // A reply that cannot be stored waits in memory, and holds its update meanwhile.
                .exceptionallyCompose(unstorable -> whenNoneIsAhead()
                        .thenCompose(none -> message.aborted
                                ? OVER
                                : await(
                                        body -> body.send(
                                                outbox.adapter,
                                                new SendTerms(false, new CompletableFuture<>(), message.id)),
                                        false)));
    }

    private CompletableFuture<Void> whenNoneIsAhead() {
        return outbox.parts
                .threads()
                .retry()
                .until(
                        () -> outbox.backlogs
                                .count(message.chatId(), 1)
                                .thenApply(ahead -> ahead == 0 || message.aborted),
                        attempt -> PATIENCE);
    }

    private void write() {
        String id = message.id;
        Runnable freeRoom = outbox.store().awaitRoomFor(message.body);
        CompletableFuture<Void> stored = OVER;
        try {
            List<StagingChange> changes = outbox.store().changesFor(id, message.envelope, message.body);
            stored = outbox.write(id, message, changes, null);
            if (stored.isCompletedExceptionally()) {
                stored.join();
            }
        } finally {
            stored.whenComplete((nothing, failure) -> freeRoom.run());
        }
        group.stored = true;
        stored.whenComplete((nothing, failure) -> {
            if (failure != null) {
                failed(Failures.unwrap(failure));
            } else if (!outbox.keepsUpdateUntilSent()) {
                outbox.stored(message);
            } else {
                // Only its unconfirmed update keeps this reply through a crash.
                message.result.whenComplete((result, refusal) -> message.safe().complete(null));
            }
        });
    }

    private CompletableFuture<Void> failed(Throwable cause) {
        outbox.keepAsFailed(message, cause, group.update.job());
        return OVER;
    }
}

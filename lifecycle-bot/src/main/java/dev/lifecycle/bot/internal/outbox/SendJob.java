package dev.lifecycle.bot.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SendFailedException;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.queue.internal.Ending;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.JobState;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The job of one stored message. It holds no thread while it waits. Whoever needs it to stop waiting {@linkplain #recall
 * recalls} it from the adapter, and it then looks at what has changed: a stop, the storage, its expiry or its priority.
 */
final class SendJob extends Job {

    private final OutboxQueue queue;
    private final Outbox outbox;
    private final @Nullable EntryOwner owner;
    private final CompletableFuture<Void> commit = new CompletableFuture<>();

    /** Its own entry, or the {@linkplain HeldMessages held message} that it releases. */
    private volatile StoredEntry message;

    private volatile SendProgress progress = SendProgress.NONE;
    private volatile SendProgress storedProgress = SendProgress.NONE;
    private volatile boolean keptAsFailed;
    private volatile CompletableFuture<Void> recall = new CompletableFuture<>();
    private volatile List<FinishEffect> effects = List.of();
    private volatile @Nullable Runnable report;
    private volatile @Nullable StagingChange deletion;
    private volatile boolean waitsAsBulk;
    private volatile int sizeApart;
    private volatile @Nullable String tag;
    private volatile @Nullable Object sentResult;
    private volatile MessageFailed.@Nullable Reason failureReason;

    SendJob(OutboxQueue queue, Outbox outbox, StoredEntry row) {
        super(row, false);
        this.queue = queue;
        this.outbox = outbox;
        this.owner = outbox.ownerOf(row);
        this.message = HeldMessages.isHeld(row) ? HeldMessages.messageIn(row) : row;
    }

    void recall() {
        recall.complete(null);
    }

    /** Has it go on as a reply, because one waits behind it. */
    void promote() {
        if (waitsAsBulk) {
            recall();
        }
    }

    @Override
    protected @Nullable CompletableFuture<?> readiness() {
        return outbox.held == null ? null : queue.uncommittedHoldBefore(this);
    }

    @Override
    protected void run() {
        beginSettling();
        queue.began(this);
        StoredEntry firstHeld;
        try {
            firstHeld = outbox.held == null ? null : outbox.held.firstInChatOf(row());
        } catch (StorageException outage) {
            rerunAfter(outbox.parts.threads().after(Backoff.NETWORK.after(reruns() + 1)));
            return;
        }
        if (releases() ? firstHeld == null : owner != null && !owner.isMessage(row())) {
            finish(Ending.DONE);
            return;
        }
        if (releases()) {
            message = requireNonNull(firstHeld);
        }
        Envelope envelope;
        try {
            var entry = new EntryFormat.Reader(message.payload());
            StagingChange followUp = EntryCodec.followUpOf(entry);
            if (followUp != null) {
                effects = List.of(followUp);
                finish(Ending.DONE);
                return;
            }
            envelope = EntryCodec.envelopeOf(entry);
            sizeApart = EntryCodec.sizeApart(entry);
            // A rerun may know of more than the entry did.
            progress = progress.steps() > 0 ? progress : EntryCodec.progressOf(entry);
            tag = envelope.tag();
        } catch (IOException | RuntimeException damaged) {
            Chat chat = Chat.of(Objects.toString(row().lane(), ""));
            failed(new Envelope(chat, "unknown", true, HookMarks.NONE, true, 0, null), unreadable(damaged));
            return;
        }
        if (HeldMessages.isHeld(row())) {
            failed(envelope, Outbox.expired());
        } else if (firstHeld != null && !releases()) {
            hold(envelope);
        } else {
            attempt(envelope);
        }
    }

    private boolean releases() {
        return HeldMessages.isRelease(row());
    }

    /** Leaves the message in the storage until its chat returns. */
    private void hold(Envelope envelope) {
        sizeApart = 0;
        if (!releases()) {
            effects = List.of(requireNonNull(outbox.held).hold(message, envelope));
            // For a broadcast the message is where it can be fetched, as it is once a platform has taken it.
            sentResult = (SentMessage) message::id;
            queue.changesHeld(this, commit);
        }
        finish(Ending.DONE);
    }

    /** Has the held message, if this job has dealt with one, give way to the next. */
    private void passOn() {
        HeldMessages held = outbox.held;
        if (held != null && releases()) {
            addEffects(held.remove(message), held.release(row().lane()));
            queue.changesHeld(this, commit);
        }
    }

    private void addEffects(FinishEffect... more) {
        effects = Stream.concat(effects.stream(), Stream.of(more)).toList();
    }

    private void attempt(Envelope envelope) {
        long now = outbox.parts.clock().millis();
        // A message that has begun is not cut short.
        boolean mayExpire = envelope.expiresAtMillis() != 0 && progress.steps() == 0;
        if (mayExpire && envelope.hasExpired(now)) {
            failed(envelope, Outbox.expired());
            return;
        }
        boolean bulk = envelope.bulk() || queue.isReplay(this);
        var wanted = new CompletableFuture<Void>();
        // These two come first, so that a change after the checks below finds them.
        recall = wanted;
        waitsAsBulk = bulk;
        if (hasMetStorageOutage()) {
            deferred(envelope, true);
            return;
        }
        if (queue.isHurrying()) {
            recall();
        }
        var terms = new SendTerms(bulk && !queue.hasReplyBehind(this), wanted, message.id());
        waitsAsBulk = terms.bulk();
        CompletableFuture<?> sending = sizeApart == 0 ? send(envelope, terms) : sendWhenMemoryAllows(envelope, terms);
        onInterruption(() -> sending.cancel(false));
        if (mayExpire) {
            CompletableFuture<Void> expiry =
                    outbox.parts.threads().after(Duration.ofMillis(envelope.expiresAtMillis() - now));
            expiry.thenRun(() -> wanted.complete(null));
            sending.whenComplete((any, failure) -> expiry.cancel(false));
        }
        sending.whenComplete((result, failure) -> {
            try {
                ended(envelope, result, failure == null ? null : Failures.unwrap(failure), wanted.isDone());
            } catch (RuntimeException | Error fromAdapter) {
                fail(fromAdapter);
            }
        });
    }

    private CompletableFuture<?> sendWhenMemoryAllows(Envelope envelope, SendTerms terms) {
        ByteBudget.Claim claim = queue.memoryFor(terms).claim(sizeApart);
        CompletableFuture<Object> turn = CompletableFuture.anyOf(
                        claim.granted, terms.recall().toCompletableFuture())
                .thenApplyAsync(any -> claim, outbox.parts.threads().callbacks());
        CompletableFuture<Object> sending = Futures.then(turn, (any, never) -> {
            CompletableFuture<?> started = claim.granted.isDone()
                    ? send(envelope, terms)
                    : CompletableFuture.failedFuture(
                            new SendDeferredException(new IOException("Other files fill the memory")));
            return Futures.cancelling(CompletableFuture.anyOf(started), started);
        });
        sending.whenComplete((any, failure) -> claim.release());
        return sending;
    }

    private CompletableFuture<?> send(Envelope envelope, SendTerms terms) {
        Body body;
        try {
            EntryFormat.Reader entry = sizeApart == 0
                    ? new EntryFormat.Reader(message.payload())
                    : outbox.store().readApart(message.id());
            body = EntryCodec.bodyOf(entry, envelope, outbox.adapter).from(progress);
        } catch (StorageException outage) {
            return CompletableFuture.failedFuture(new SendDeferredException(outage));
        } catch (Exception | StackOverflowError damaged) {
            return CompletableFuture.failedFuture(unreadable(damaged));
        }
        CompletableFuture<?> sending = outbox.deliver(envelope, body, fitting -> fitting.send(outbox.adapter, terms));
        return Futures.cancelling(
                sending.whenComplete(
                        (result, failure) -> deletion = outbox.store().deletionOf(body, result)),
                sending);
    }

    private void ended(Envelope envelope, @Nullable Object result, @Nullable Throwable failure, boolean recalled) {
        if (state() == JobState.ABANDONED) {
            return;
        }
        if (failure instanceof SendDeferredException deferral && deferral.isChatAway() && outbox.held != null) {
            hold(envelope);
        } else if (failure instanceof SendDeferredException deferral) {
            keep(deferral.progress()).whenComplete((any, unstored) -> deferred(envelope, recalled));
        } else if (failure != null) {
            failed(envelope, failure);
        } else {
            sent(envelope, result);
        }
    }

    /** Stores how far the message has got, since another process may be the one to go on with it. */
    private CompletableFuture<?> keep(@Nullable SendProgress reached) {
        SendProgress latest = reached == null ? progress : reached;
        progress = latest;
        return latest.equals(storedProgress) || releases()
                ? CompletableFuture.completedFuture(null)
                : queue.rewrite(row(), EntryCodec.withProgress(row().payload(), latest))
                        .thenRun(() -> storedProgress = latest);
    }

    private void deferred(Envelope envelope, boolean recalled) {
        if (queue.isHurrying()) {
            // It keeps its lane until the halt, and stays stored.
            rerunAfter(new CompletableFuture<>());
            queue.metDeferral();
        } else if (!recalled || hasMetStorageOutage()) {
            rerunAfter(outbox.parts.threads().after(Backoff.NETWORK.after(recalled ? 1 : reruns() + 1)));
        } else {
            outbox.parts.threads().callbacks().execute(() -> attempt(envelope));
        }
    }

    private void sent(Envelope envelope, @Nullable Object result) {
        sentResult = result;
        Receipts.Waiter waiter = outbox.receipts.take(message.id());
        if (waiter == null && envelope.awaited() && result != null) {
            effects = List.of(outbox.receipts.ofSent(message.id(), result));
        }
        effects = Stream.concat(effects.stream(), Stream.ofNullable(deletion)).toList();
        outbox.hooks.sent(envelope, this, executorOf(waiter), () -> {
            if (waiter != null) {
                waiter.result().complete(result);
            }
        });
        passOn();
        finish(Ending.DONE);
    }

    private void failed(Envelope envelope, Throwable cause) {
        MessageFailed.Reason reason = outbox.hooks.reasonOf(cause);
        failureReason = reason;
        Receipts.Waiter waiter = outbox.receipts.take(message.id());
        if (waiter == null && envelope.awaited()) {
            effects = List.of(outbox.receipts.ofFailure(message.id(), reason, cause));
        }
        Executor executor = executorOf(waiter);
        // After the commit, so that whoever hears of the failure can replay the message.
        report = () -> outbox.hooks.failed(message.id(), envelope, cause, this, executor, () -> {
            if (waiter != null) {
                waiter.result().completeExceptionally(cause);
            }
        });
        queue.reportAtLatestOnClose(this);
        keptAsFailed = reason != MessageFailed.Reason.EXPIRED && (owner == null || owner.keeps(reason));
        passOn();
        if (!keptAsFailed) {
            finish(Ending.CANCELLED);
        } else if (releases()) {
            addEffects(outbox.store().failure(message.id(), envelope, message.payload(), outbox.hooks.toKeep(cause)));
            finish(Ending.DONE);
        } else {
            fail(outbox.hooks.toKeep(cause));
        }
    }

    /** Tells the hook and the future of a failure. */
    void reportFailure() {
        requireNonNull(report).run();
    }

    private Executor executorOf(Receipts.@Nullable Waiter waiter) {
        return waiter == null ? outbox.parts.callbacks().forCaller() : waiter.executor();
    }

    private static SendFailedException unreadable(Throwable cause) {
        return new SendFailedException(MessageFailed.Reason.UNREADABLE, "The stored message cannot be read: " + cause);
    }

    @Override
    protected List<FinishEffect> effects(Ending how) {
        List<FinishEffect> all = new ArrayList<>(effects);
        if (sizeApart != 0) {
            all.addAll(outbox.store().afterApart(message.id(), keptAsFailed || how == Ending.FAILED));
        }
        if (owner != null) {
            all.add(owner.effectOf(row(), sentResult, failureReason));
        }
        return all;
    }

    @Override
    public @Nullable String handlerName() {
        return tag;
    }

    @Override
    protected void committed(Ending how, int entries) {
        queue.committed(this);
        commit.complete(null);
        if (owner != null) {
            queue.noticeBulk();
        }
        for (FinishEffect effect : effects) {
            if (effect instanceof StagingChange change) {
                outbox.parts.staging().announce(List.of(change));
            }
        }
    }

    /** The hooks log a failure that has a reason. */
    @Override
    protected void logFailure(Logger queueLog, Throwable cause) {
        if (report == null) {
            super.logFailure(queueLog, cause);
        }
    }

    @Override
    public String toString() {
        return "message " + message.id() + " for chat " + row().lane();
    }
}

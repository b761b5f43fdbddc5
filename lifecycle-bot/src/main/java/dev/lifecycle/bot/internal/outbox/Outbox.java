package dev.lifecycle.bot.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.SendFailedException;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.QueueStatus;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends one account's messages, each chat's in order. A reply that can go at once is sent from memory. Every other message is
 * stored, and sent by the process that holds the outbox's lock. Thread-safe.
 */
public final class Outbox {

    private static final Logger log = LoggerFactory.getLogger(Outbox.class);

    /** Every reply gets an id, and a random one for each would be contended. */
    private static final String PROCESS = UUID.randomUUID() + "-";

    private static final AtomicLong IDS = new AtomicLong();

    final Adapter adapter;
    final OutboxParts parts;
    final MessageHooks hooks;
    final ChatBacklogs backlogs;
    final ChatCapacity capacity;
    final Receipts receipts;

    /** Null where no chat is ever away. */
    final @Nullable HeldMessages held;

    private final ChatTurns turns = new ChatTurns();
    private final MessageStore store;
    private final StoredButtons buttons;
    private final OutboxRunner runner;
    private final DefaultMessenger messenger;
    private volatile @Nullable EntryOwner entryOwner;
    private volatile boolean closed;

    /** Creates one that touches no storage before it is started or given a message. */
    public Outbox(Adapter adapter, OutboxParts parts) {
        this.adapter = adapter;
        this.parts = parts;
        this.hooks = new MessageHooks(adapter, parts.bus());
        this.store = new MessageStore(parts, Inbox.accountOf(adapter));
        this.buttons = new StoredButtons(adapter, parts, store.queue(), Inbox.accountOf(adapter));
        Duration awayTimeout = adapter.awayTimeout();
        this.held = awayTimeout == null ? null : new HeldMessages(parts, store.queue(), awayTimeout);
        this.backlogs = new ChatBacklogs(parts, store.queue(), held);
        this.capacity = new ChatCapacity(this);
        this.runner = new OutboxRunner(this);
        this.receipts = new Receipts(parts, store.queue(), runner::tenure);
        this.messenger = new DefaultMessenger(this);
    }

    /** What applications send through. */
    public Messenger messenger() {
        return messenger;
    }

    /** What that update's handler sends through. The answers to an ephemeral one stay private on any thread. */
    public Messenger messengerFor(@Nullable IncomingUpdate answered) {
        Chat chat = answered == null ? null : answered.chat();
        return answered != null && chat != null && answered.isEphemeralIn(chat)
                ? new AnsweringMessenger(messenger, answered)
                : messenger;
    }

    /** Sets how the buttons of the messenger's messages are encoded. */
    public void setPayloadType(PayloadType type) {
        messenger.setPayloadType(type);
    }

    /** Sets, before any message is sent, what stages entries of its own here. */
    public void setEntryOwner(EntryOwner owner) {
        entryOwner = owner;
    }

    /** Stores replies for chats that are named later. */
    public MessageTemplates templates() {
        return new MessageTemplates(this);
    }

    /** Whether it has been closed. */
    public boolean isClosed() {
        return closed;
    }

    /** How its messages are stored. */
    public MessageStore store() {
        return store;
    }

    /**
     * Queues a reply, or inside a transaction has it queued by the commit.
     *
     * @param preview has shown it while it was being written, if it is a draft's
     */
    public PendingMessage reply(
            Chat chat, Body body, ReplyGroup group, PendingMessage.Role role, @Nullable Preview preview) {
        boolean awaited = role == PendingMessage.Role.AWAITED || keepsUpdateUntilSent();
        PendingMessage message =
                begin(chat, body, false, awaited, parts.transactions().get());
        if (!message.result.isDone()) {
            inTurnAfterCommit(message, new ReplyTurn(this, message, group, role, preview)::take);
        }
        return message;
    }

    /** Shows a preview in turn with the chat's messages. It is skipped while stored messages are ahead of it. */
    public CompletableFuture<?> inChatOrder(Chat chat, Supplier<CompletableFuture<?>> preview) {
        HookMarks marks = HookMarks.current();
        var shown = new CompletableFuture<Object>();
        turns.inTurn(
                chat.id(),
                () -> backlogs.count(chat.id(), 1)
                        .thenCompose(waiting -> CompletableFuture.anyOf(
                                waiting > 0 || closed ? CompletableFuture.completedFuture(null) : call(marks, preview)))
                        .whenComplete((any, failure) -> Futures.complete(shown, any, failure)));
        return shown;
    }

    /** The payloads that were too long for their buttons. */
    public StoredButtons buttons() {
        return buttons;
    }

    /** The message as applications get it, which they can edit and delete. */
    public SentMessage handleOf(Chat chat, SentMessage message, @Nullable IncomingUpdate cause) {
        return new MessageHandle(messenger, chat, message, cause);
    }

    /** Reads the answer to a call of the platform's own API. */
    public <T> Function<Object, T> resultOf(Object method, Class<T> type) {
        return answer -> type.cast(adapter.calls().resultOf(method, (byte[]) answer));
    }

    /**
     * Begins to send what earlier processes have left.
     *
     * @param holdsInbox null for a bot that only sends
     */
    public void start(@Nullable BooleanSupplier holdsInbox) {
        runner.start(holdsInbox);
    }

    /** Hears that this process has taken over chats that another has answered before. */
    public void tookOverChats() {
        backlogs.forget();
    }

    /** Sends what is held for a chat that was away. */
    public void chatReturned(Chat chat) {
        if (held != null && !closed) {
            parts.staging().stage(List.of(held.release(chat.id())), null).whenComplete((nothing, failure) -> {
                if (failure == null) {
                    runner.run();
                } else {
                    log.warn(
                            "The held messages of chat {} wait until it returns again: {}",
                            chat.id(),
                            failure.toString());
                }
            });
        }
    }

    /** Whether only its unconfirmed update keeps a stored reply through a crash. */
    boolean keepsUpdateUntilSent() {
        return !parts.storage().isDurable() && !adapter.acknowledgesOnArrival();
    }

    /** Has this process send stored messages unless another does. Call it after staging some in another way. */
    public void wake() {
        runner.run();
    }

    /** What this process's part of the queue is doing. */
    public QueueStatus status() {
        return runner.status();
    }

    /** How many messages are not done with, in this process or in the storage. It blocks for the storage. */
    public long countWaiting() {
        // In the order in which a message passes them, so that none is missed on its way.
        long unstored = turns.pending();
        long stored = parts.breaker()
                .call(() -> parts.storage()
                        .queues()
                        .backlog(store.queue(), parts.clock().instant()))
                .due();
        return unstored + stored + hooks.running() + turns.pending();
    }

    /** Completes when each message that is in memory now has been sent or stored, or has failed. */
    public CompletableFuture<Void> whenSafe() {
        return turns.whenSafe();
    }

    /** Gives up on the replies that are neither sent nor stored, and tells how many those were. */
    public int abortReplies() {
        return turns.abort(message -> !message.envelope.bulk());
    }

    /**
     * Leaves the stored messages to another process, without waiting for any flood limit. It blocks. A later message is still
     * sent.
     *
     * @return whether each request that was under way has ended
     */
    public boolean stop(Deadline deadline) {
        boolean ended = runner.stop(deadline, closed);
        // The futures of messages that have just been sent complete after their hooks, and are no longer among these.
        receipts.stop();
        return ended;
    }

    /** Stops for good, and tells how many messages were neither sent nor stored. It blocks. */
    public int close(Deadline deadline) {
        closed = true;
        int lost = turns.abort(message -> true);
        stop(deadline);
        return lost;
    }

    /** Makes a message, which has failed already if this outbox is closed. */
    PendingMessage begin(Chat chat, Body body, boolean bulk, boolean awaited, @Nullable CallerTransaction transaction) {
        if (body instanceof Body.Shown shown) {
            adapter.check(shown.message(), body instanceof Body.Edit);
        }
        String method = body.method(adapter);
        UpdateScope scope = UpdateScope.current();
        var envelope = new Envelope(
                chat,
                method,
                bulk,
                HookMarks.current(),
                awaited,
                expiryOf(body),
                scope == null ? null : scope.handlerName());
        var message = new PendingMessage(envelope, body, parts.callbacks(), transaction);
        parts.monitor().callBegan(adapter.name(), method).until(message::result);
        turns.track(message);
        if (closed) {
            message.fail(new IllegalStateException("The bot is closed"));
        }
        return message;
    }

    /** When it expires if it is queued now; 0 for never. */
    long expiryOf(Body body) {
        Duration expiry = body.expiry();
        return expiry == null
                ? 0
                : parts.clock().millis() + Math.min(TimeUnit.MILLISECONDS.convert(expiry), Long.MAX_VALUE / 2);
    }

    PayloadType payloadType() {
        return messenger.payloadType();
    }

    @Nullable
    EntryOwner ownerOf(StoredEntry entry) {
        EntryOwner owner = entryOwner;
        return owner != null && owner.owns(entry) ? owner : null;
    }

    /** Completes when the chat's messages so far are sent, or on their way into the storage. */
    CompletableFuture<Void> afterTurnsOf(String chat) {
        var reached = new CompletableFuture<Void>();
        turns.inTurn(chat, () -> {
            reached.complete(null);
            return null;
        });
        return reached;
    }

    void inTurnAfterCommit(PendingMessage message, KeyedExecutor.Task step) {
        message.commit.thenAccept(committed -> {
            if (committed) {
                hooks.sending(message.envelope);
                turns.inTurn(message.chatId(), step);
            } else {
                message.fail(new CancellationException("The transaction was rolled back"));
            }
        });
    }

    /** Stages a message's changes. The future completes when they are committed. */
    CompletableFuture<Void> write(
            String id, PendingMessage message, List<StagingChange> changes, @Nullable CallerTransaction transaction) {
        if (message.envelope.awaited()) {
            receipts.await(id, message);
        }
        var noted = new CompletableFuture<Void>();
        backlogs.writing(message.chatId(), noted);
        try {
            return parts.staging().stage(changes, transaction).whenComplete((nothing, failure) -> {
                noted.complete(null);
                if (failure == null) {
                    runner.run();
                }
            });
        } catch (RuntimeException | Error unstaged) {
            noted.complete(null);
            throw unstaged;
        }
    }

    /** Stages an entry that is due later. */
    CompletableFuture<Void> stageLater(StagingChange entry, @Nullable CallerTransaction transaction) {
        return parts.staging().stage(List.of(entry), transaction).thenRun(runner::run);
    }

    /** Gives the adapter the body, with buttons that fit the platform. */
    CompletableFuture<?> deliver(Envelope envelope, Body body, Function<Body, CompletableFuture<?>> sending) {
        return call(
                envelope.marks(),
                () -> buttons.send(body, fitting -> call(envelope.marks(), () -> sending.apply(fitting))));
    }

    /** Keeps a message that was never stored among the failed messages before anybody hears of it, so that it can be replayed by then. */
    void keepAsFailed(PendingMessage message, Throwable cause, @Nullable Job job) {
        String id = message.id;
        CompletableFuture.supplyAsync(
                        () -> store.changesForFailed(id, message.envelope, message.body, hooks.toKeep(cause)),
                        parts.callbacks())
                .thenCompose(changes -> parts.staging().stage(changes, null))
                .whenComplete((nothing, unkept) -> {
                    if (unkept != null) {
                        log.warn(
                                "Could not keep a failed message for chat {}: {}",
                                message.chatId(),
                                Failures.unwrap(unkept).toString());
                    }
                    hooks.failed(id, message.envelope, cause, job, message.hookExecutor, () -> message.fail(cause));
                });
    }

    void stored(PendingMessage message) {
        if (message.envelope.awaited()) {
            message.safe().complete(null);
        } else {
            message.succeed(null);
        }
    }

    /** Calls the adapter with a message's own marks, as one that had to wait starts on the thread of another. */
    static CompletableFuture<?> call(HookMarks marks, Supplier<CompletableFuture<?>> call) {
        HookMarks before = marks.enter();
        try {
            return requireNonNull(call.get());
        } catch (RuntimeException | Error failure) {
            return CompletableFuture.failedFuture(failure);
        } finally {
            before.enter();
        }
    }

    static SendFailedException expired() {
        return new SendFailedException(MessageFailed.Reason.EXPIRED, "The message expired while it waited");
    }

    static String newId() {
        return PROCESS + Long.toString(IDS.incrementAndGet(), Character.MAX_RADIX);
    }
}

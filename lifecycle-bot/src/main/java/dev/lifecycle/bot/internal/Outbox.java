package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.MessageSending;
import dev.lifecycle.hooks.MessageSent;
import dev.lifecycle.internal.CallbackPool;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.internal.ThreadContext;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one account's messages, each chat's in order, and emits the {@code message} hooks. Thread-safe. */
@SuppressWarnings("CollectionUndefinedEquality") // A waiting message is known by its future's identity.
public final class Outbox implements Messenger {

    private static final Logger log = LoggerFactory.getLogger(Outbox.class);
    private static final int MOST_WAITING = 100_000;

    private final KeyedExecutor<String> chats = new KeyedExecutor<>(Runnable::run, Integer.MAX_VALUE);
    private final Set<CompletableFuture<?>> waiting = ConcurrentHashMap.newKeySet();
    private final Adapter adapter;
    private final LifecycleBus bus;
    private final BotMonitor monitor;
    private final CallbackPool callbacks;
    private final Supplier<@Nullable CompletableFuture<Boolean>> pendingCommit;
    private volatile PayloadType payloadType = PayloadType.BASE64;
    private volatile boolean closed;
    private volatile int generation;

    /**
     * Creates one whose hooks and public futures run on the executor.
     *
     * @param pendingCommit gives the fate of the current thread's transaction, or null outside one
     */
    public Outbox(
            Adapter adapter,
            LifecycleBus bus,
            BotMonitor monitor,
            CallbackPool callbacks,
            Supplier<@Nullable CompletableFuture<Boolean>> pendingCommit) {
        this.pendingCommit = pendingCommit;
        this.adapter = adapter;
        this.bus = bus;
        this.monitor = monitor;
        this.callbacks = callbacks;
    }

    @Override
    public CompletableFuture<SentMessage> send(Chat chat, Reply message) {
        if (waiting.size() >= MOST_WAITING) {
            log.warn("Refused a message for chat {}: {} already wait to be sent", chat.id(), MOST_WAITING);
            return CompletableFuture.failedFuture(
                    new RejectedExecutionException(MOST_WAITING + " messages already wait to be sent"));
        }
        return forUser(enqueue(new OutgoingMessage(chat, message, null, payloadType), adapter::send));
    }

    /** Sets how the buttons of what {@link #send} sends are encoded. */
    public void setPayloadType(PayloadType type) {
        payloadType = type;
    }

    /**
     * Queues a message, or inside a transaction has it queued by the commit.
     *
     * @param how sends it when its turn has come
     * @return may complete on the adapter's I/O thread, so it is not for users' code
     */
    public CompletableFuture<SentMessage> enqueue(
            OutgoingMessage message, Function<OutgoingMessage, CompletableFuture<SentMessage>> how) {
        return monitor.callBegan(adapter.name(), adapter.methodFor(message)).until(() -> enqueueOnCommit(message, how));
    }

    private CompletableFuture<SentMessage> enqueueOnCommit(
            OutgoingMessage message, Function<OutgoingMessage, CompletableFuture<SentMessage>> how) {
        HookMarks marks = HookMarks.current();
        CompletableFuture<Boolean> commit = pendingCommit.get();
        if (commit == null) {
            return enqueueNow(message, how, marks);
        }
        var result = new AfterCommitFuture<SentMessage>(commit);
        Futures.relay(
                commit.thenCompose(committed -> committed
                        ? enqueueNow(message, how, marks)
                        : CompletableFuture.failedFuture(new CancellationException("The transaction was rolled back"))),
                result);
        return result;
    }

    /** Runs a call that is no message, such as a preview, in turn with the chat's messages. */
    public CompletableFuture<?> inChatOrder(Chat chat, Supplier<CompletableFuture<?>> call) {
        Supplier<CompletableFuture<Object>> asAny = () -> {
            CompletableFuture<?> started = call.get();
            return Futures.cancelling(CompletableFuture.anyOf(started), started);
        };
        adapter.prioritize(chat);
        return inTurn(chat, HookMarks.current(), asAny, Futures::complete);
    }

    private CompletableFuture<SentMessage> enqueueNow(
            OutgoingMessage message, Function<OutgoingMessage, CompletableFuture<SentMessage>> how, HookMarks marks) {
        Executor afterwards = callbacks.forCaller();
        if (isAnnounced(Hooks.MESSAGE_SENDING, marks)) {
            emit(Hooks.MESSAGE_SENDING, MessageSending::new, message, marks);
        }
        if (message.cause() != null) {
            adapter.prioritize(message.chat());
        }
        return inTurn(
                message.chat(),
                marks,
                () -> how.apply(message),
                (result, sent, failure) -> settle(message, marks, afterwards, result, sent, failure));
    }

    private interface Settling<T> {
        void settle(CompletableFuture<T> result, T value, @Nullable Throwable failure);
    }

    private <T> CompletableFuture<T> inTurn(
            Chat chat, HookMarks marks, Supplier<CompletableFuture<T>> call, Settling<T> settling) {
        var result = new CompletableFuture<T>();
        int queuedIn = generation;
        waiting.add(result);
        result.whenComplete((value, failure) -> waiting.remove(result));
        chats.submit(
                chat.id(),
                () -> start(call, marks, queuedIn, result)
                        .whenComplete((value, failure) -> settling.settle(result, value, failure)));
        return result;
    }

    /** The same result, on a thread that users' code may block. */
    public CompletableFuture<SentMessage> forUser(CompletableFuture<SentMessage> result) {
        return result.whenCompleteAsync((sent, failure) -> {}, ThreadContext.carryThrough(callbacks.forCaller()));
    }

    /** Completes when all that waits now has settled. */
    public CompletableFuture<Void> whenSettled() {
        return CompletableFuture.allOf(waiting.toArray(CompletableFuture[]::new));
    }

    /** Gives up on all that waits now, and tells how many messages that was. */
    public synchronized int abort() {
        generation++;
        return (int) waiting.stream().filter(result -> result.cancel(false)).count();
    }

    /** Gives up on all that waits or comes later, and tells how many messages waited. */
    public int close() {
        closed = true;
        return abort();
    }

    private <T> CompletableFuture<T> start(
            Supplier<CompletableFuture<T>> call, HookMarks marks, int queuedIn, CompletableFuture<T> result) {
        if (closed) {
            return CompletableFuture.failedFuture(new IllegalStateException("The bot is closed"));
        }
        if (queuedIn != generation) {
            return CompletableFuture.failedFuture(new CancellationException("The bot has stopped"));
        }
        // A message that had to wait starts on the thread of another, whose marks are not its own.
        HookMarks before = marks.enter();
        try {
            CompletableFuture<T> sending = call.get();
            Futures.cancelling(result, sending);
            return sending;
        } catch (RuntimeException | Error failure) {
            return CompletableFuture.failedFuture(failure);
        } finally {
            before.enter();
        }
    }

    private void settle(
            OutgoingMessage message,
            HookMarks marks,
            Executor afterwards,
            CompletableFuture<SentMessage> result,
            SentMessage sent,
            @Nullable Throwable failure) {
        if (failure != null) {
            Throwable cause = Failures.unwrap(failure);
            if (!(cause instanceof CancellationException)) {
                log.warn(
                        "Could not send a message to chat {}: {}",
                        message.chat().id(),
                        cause.toString());
            }
            result.completeExceptionally(cause);
        } else if (isAnnounced(Hooks.MESSAGE_SENT, marks)) {
            // The chat's next message does not wait for this, so a handler of the hook can send one and wait for it.
            afterwards.execute(() -> {
                emit(Hooks.MESSAGE_SENT, MessageSent::new, message, marks);
                result.complete(sent);
            });
        } else {
            result.complete(sent);
        }
    }

    private interface Payload<T> {
        T of(String platform, String method, @Nullable String detailType, String targetId, String botId);
    }

    /** What a handler of these hooks sends emits none of them, or they would feed themselves. */
    private boolean isAnnounced(Hook<?> hook, HookMarks marks) {
        return !marks.has(HookMarks.MESSAGE) && bus.hasHandlers(hook);
    }

    private <T> void emit(Hook<T> hook, Payload<T> payload, OutgoingMessage message, HookMarks marks) {
        Chat chat = message.chat();
        String method = adapter.methodFor(message);
        HookMarks before = marks.plus(HookMarks.MESSAGE).enter();
        try {
            bus.emitSync(
                    hook, payload.of(adapter.platform(), method, chat.detailType(), chat.id(), adapter.accountId()));
        } catch (Error thrown) {
            // The bus lets a stack overflow through. These hooks only report, so the message is not held up by one.
            log.error("A handler of {} failed", hook.name(), thrown);
        } finally {
            before.enter();
        }
    }
}

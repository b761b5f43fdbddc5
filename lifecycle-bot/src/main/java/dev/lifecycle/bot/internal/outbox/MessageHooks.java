package dev.lifecycle.bot.internal.outbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SendFailedException;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.hooks.MessageSending;
import dev.lifecycle.hooks.MessageSent;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.spi.UndeliverableException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits the {@code message} hooks of one account, and logs its failed messages. Thread-safe. */
final class MessageHooks {

    private static final Logger log = LoggerFactory.getLogger(MessageHooks.class);
    private static final long WARNING_INTERVAL_NANOS = Duration.ofSeconds(10).toNanos();
    private static final int WARNINGS_PER_INTERVAL = 10;

    private interface Payload<T> {
        T of(String platform, String method, @Nullable String detailType, String targetId, String botId);
    }

    private final Adapter adapter;
    private final LifecycleBus bus;
    private final AtomicInteger running = new AtomicInteger();

    @GuardedBy("this")
    private long intervalBeganNanos;

    @GuardedBy("this")
    private int warnings;

    MessageHooks(Adapter adapter, LifecycleBus bus) {
        this.adapter = adapter;
        this.bus = bus;
        this.intervalBeganNanos = bus.clock().nanos();
    }

    void sending(Envelope envelope) {
        if (isAnnounced(Hooks.MESSAGE_SENDING, envelope)) {
            UpdateScope update = UpdateScope.current();
            emit(Hooks.MESSAGE_SENDING, MessageSending::new, envelope, update == null ? null : update.job());
        }
    }

    /** Emits the hook on the executor if anybody listens, timed for that job, and then runs the next step. */
    void sent(Envelope envelope, Job job, Executor executor, Runnable next) {
        emitThen(Hooks.MESSAGE_SENT, MessageSent::new, envelope, job, executor, next);
    }

    /** As {@link #sent}. */
    void failed(String id, Envelope envelope, Throwable cause, @Nullable Job job, Executor executor, Runnable next) {
        MessageFailed.Reason reason = reasonOf(cause);
        if (reason != MessageFailed.Reason.EXPIRED) {
            warn(envelope.chat(), cause);
        }
        Payload<MessageFailed> payload = (platform, method, type, chat, bot) ->
                new MessageFailed(platform, method, type, chat, bot, id, reason, cause);
        emitThen(Hooks.MESSAGE_FAILED, payload, envelope, job, executor, next);
    }

    MessageFailed.Reason reasonOf(Throwable cause) {
        return cause instanceof SendFailedException own ? own.reason() : adapter.reasonOf(cause);
    }

    /** The error with which a failed message is kept. */
    Throwable toKeep(Throwable cause) {
        return EntryOwner.isUnreachable(reasonOf(cause)) ? new UndeliverableException(cause) : cause;
    }

    /** How many hooks are still to be heard. */
    int running() {
        return running.get();
    }

    /** A flooded chat or a list of stale recipients fails thousands of messages, which must not fill the log. */
    void warn(Chat chat, Throwable cause) {
        int number = countWarning();
        if (number <= WARNINGS_PER_INTERVAL) {
            log.warn(
                    "Could not send a message to chat {}: {}{}",
                    chat.id(),
                    cause.toString(),
                    number < WARNINGS_PER_INTERVAL
                            ? ""
                            : ". Further failures of these 10 s are logged at debug level.");
        } else {
            log.debug("Could not send a message to chat {}: {}", chat.id(), cause.toString());
        }
    }

    private synchronized int countWarning() {
        long now = bus.clock().nanos();
        if (now - intervalBeganNanos > WARNING_INTERVAL_NANOS) {
            intervalBeganNanos = now;
            warnings = 0;
        }
        return ++warnings;
    }

    /** The chat's next message does not wait for this, so a handler of the hook can send one and wait for it. */
    private <T> void emitThen(
            Hook<T> hook, Payload<T> payload, Envelope envelope, @Nullable Job job, Executor executor, Runnable next) {
        if (!isAnnounced(hook, envelope)) {
            next.run();
            return;
        }
        running.incrementAndGet();
        executor.execute(() -> {
            try {
                emit(hook, payload, envelope, job);
            } finally {
                running.decrementAndGet();
                next.run();
            }
        });
    }

    /** What a handler of these hooks sends emits none of them, or they would feed themselves. */
    private boolean isAnnounced(Hook<?> hook, Envelope envelope) {
        return !envelope.marks().has(HookMarks.MESSAGE) && bus.hasHandlers(hook);
    }

    private <T> void emit(Hook<T> hook, Payload<T> payload, Envelope envelope, @Nullable Job job) {
        if (job == null) {
            emit(hook, payload, envelope);
        } else {
            job.runTimed("a handler of " + hook.name(), () -> emit(hook, payload, envelope));
        }
    }

    private <T> void emit(Hook<T> hook, Payload<T> payload, Envelope envelope) {
        Chat chat = envelope.chat();
        HookMarks before = envelope.marks().plus(HookMarks.MESSAGE).enter();
        try {
            bus.emitSync(
                    hook,
                    payload.of(
                            adapter.platform(), envelope.method(), chat.detailType(), chat.id(), adapter.accountId()));
        } catch (Error thrown) {
            // The bus lets a stack overflow through. These hooks only report, so the message is not held up by one.
            log.error("A handler of {} failed", hook.name(), thrown);
        } finally {
            before.enter();
        }
    }
}

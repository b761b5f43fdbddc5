package dev.lifecycle.bot.internal.monitor;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.internal.Baggage;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.WriteBarrier;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * What a thread has while it works for one update: the update's ids in the MDC, its span and its {@link UpdateOrigin}.
 * Thread-safe.
 */
public final class UpdateScope implements ThreadContext.UnitOfWork, WriteBarrier {

    /** The MDC key of the chat's id. */
    public static final String CHAT_ID = "chatId";

    /** The MDC key of the update's id. */
    public static final String UPDATE_ID = "updateId";

    private final String updateId;
    private final @Nullable String chatId;
    private final Span update;
    private final Runnable leavePlugins;
    private final Job job;
    private final Map<String, String> baggage;
    private final @Nullable IncomingUpdate ephemeralCause;
    private volatile Span command = Span.NONE;
    private volatile Consumer<CompletableFuture<?>> barrier = stored -> {};
    private volatile @Nullable Boolean hasRoom;
    private volatile boolean replied;
    private volatile boolean ended;

    /**
     * Creates one that no thread is in.
     *
     * @param leavePlugins makes the update's handlers no longer count as running in their plugins
     * @param ephemeralCause the platform's update that is being answered, if that is ephemeral
     */
    public UpdateScope(
            String updateId,
            @Nullable String chatId,
            Span update,
            Runnable leavePlugins,
            Job job,
            Map<String, String> baggage,
            @Nullable IncomingUpdate ephemeralCause) {
        this.ephemeralCause = ephemeralCause;
        this.job = job;
        this.baggage = baggage;
        this.updateId = updateId;
        this.chatId = chatId;
        this.update = update;
        this.leavePlugins = leavePlugins;
    }

    /** The scope that this thread is in, if any. */
    public static @Nullable UpdateScope current() {
        return ThreadContext.unitOfWork() instanceof UpdateScope scope ? scope : null;
    }

    /** Puts this thread into the scope. What begins here is below the running command, or else below the update. */
    public Span.Scope enter() {
        UpdateScope before = current();
        if (before == this) {
            return Span.Scope.NONE;
        }
        String updateBefore = MDC.get(UPDATE_ID);
        String chatBefore = MDC.get(CHAT_ID);
        show(this, updateId, chatId);
        Map<String, String> baggageBefore = Baggage.set(baggage);
        Span running = command;
        Span.Scope inSpan = (running == Span.NONE ? update : running).enter();
        return () -> {
            inSpan.close();
            Baggage.set(baggageBefore);
            show(before, updateBefore, chatBefore);
        };
    }

    @Override
    public void run(Runnable work) {
        try (Span.Scope ignored = enter()) {
            work.run();
        }
    }

    /** What the log calls the code that runs for the update. */
    public @Nullable String handlerName() {
        return job.handlerName();
    }

    /** The platform's update that is being answered, if that is ephemeral. */
    public @Nullable IncomingUpdate ephemeralCause() {
        return ephemeralCause;
    }

    /** The update's job. */
    public Job job() {
        return job;
    }

    /** Sets what {@link #finishAfter} does. */
    public void setBarrier(Consumer<CompletableFuture<?>> holdUntil) {
        barrier = holdUntil;
    }

    @Override
    public void finishAfter(CompletableFuture<?> stored) {
        barrier.accept(stored);
    }

    /** Whether the update is in that chat. */
    public boolean isIn(String chat) {
        return chat.equals(chatId);
    }

    /** Notes that a reply to the update is being queued. */
    public void noteReply() {
        replied = true;
    }

    /** Whether a reply to the update has been queued. */
    public boolean hasReplied() {
        return replied;
    }

    /** Whether {@link #settleRoom} has been called. */
    public boolean knowsRoom() {
        return hasRoom != null;
    }

    /** Tells whether its chat takes the update's messages. The first finding counts for all, so that no answer is cut short. */
    public boolean settleRoom(boolean found) {
        Boolean known = hasRoom;
        if (known != null) {
            return known;
        }
        hasRoom = found;
        return found;
    }

    /** Whether a monitor follows the update, and it has not ended. */
    public boolean isTraced() {
        return update != Span.NONE && !ended;
    }

    /** Lets an unload go ahead that the handler may be about to wait for. */
    public void leavePlugins() {
        leavePlugins.run();
    }

    /** Notes the running command's span and enters it. A command that passed the update on ends here. */
    public Span.Scope beginCommand(Span span) {
        endCommand("success", null);
        command = span;
        return span.enter();
    }

    /** Ends the running command's span, if there is one. */
    public void endCommand(String outcome, @Nullable Throwable failure) {
        Span running = command;
        if (running != Span.NONE) {
            command = Span.NONE;
            running.end(outcome, failure);
        }
    }

    /** Ends the update's span. */
    public void end(String outcome, @Nullable Throwable failure) {
        ended = true;
        update.end(outcome, failure);
    }

    private static void show(@Nullable UpdateScope scope, @Nullable String updateId, @Nullable String chatId) {
        ThreadContext.setUnitOfWork(scope);
        put(UPDATE_ID, updateId);
        put(CHAT_ID, chatId);
    }

    private static void put(String key, @Nullable String value) {
        if (value == null) {
            MDC.remove(key);
        } else {
            MDC.put(key, value);
        }
    }
}

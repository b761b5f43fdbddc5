package dev.lifecycle.sample.reminders;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.PluginCallbacks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Keeps reminders and delivers them. One leaves the store only after the platform has taken its message. */
@Component
@BotPlugin("reminders")
public class Reminders implements PluginCallbacks {

    static final int MOST_PER_OWNER = 10;

    private static final Duration RETRY = Duration.ofMinutes(10);

    /** How long a refused reminder is tried, and an ended one's id is kept. */
    private static final Duration MEMORY = Duration.ofDays(30);

    private static final Duration LAST_SENDS = Duration.ofSeconds(5);

    private final Map<UUID, CompletableFuture<?>> sending = new HashMap<>();
    private final Map<Reminder.Owner, Instant> unreachableUntil = new HashMap<>();
    private final Bot bot;
    private final InstantSource clock;
    private final JsonMapper json;
    private volatile @Nullable ReminderStore store;

    /** Until then the runner leaves the storage alone. */
    private Instant nextLook = Instant.MIN;

    /** Tells a refusal that a call of {@link #retry} has overtaken. */
    private long retries;

    Reminders(Bot bot, InstantSource clock, JsonMapper json) {
        this.bot = bot;
        this.clock = clock;
        this.json = json;
    }

    @Override
    public void onLoad(PluginContext context) {
        store = new ReminderStore(context.store(), json);
    }

    /** A message that went out must be marked before the storage closes, or the next start would send it again. */
    @Override
    public void onUnload(PluginContext context) {
        CompletableFuture<?>[] unmarked;
        synchronized (this) {
            store = null;
            unmarked = sending.values().toArray(CompletableFuture<?>[]::new);
        }
        CompletableFuture.allOf(unmarked)
                .completeOnTimeout(null, LAST_SENDS.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    /** Adds it, unless it is known. False if its owner has too many. */
    synchronized boolean add(Reminder reminder) {
        if (store().knows(reminder)) {
            return true;
        }
        if (pending(reminder.owner()).size() >= MOST_PER_OWNER) {
            return false;
        }
        store().add(reminder);
        lookAt(reminder.due());
        bot.bus().emitSync(Reminder.SET, reminder);
        return true;
    }

    synchronized List<Reminder> pending(Reminder.Owner owner) {
        return store().pending(owner);
    }

    int count() {
        return store().pending().size();
    }

    /** Tells whether the owner had such a reminder. */
    synchronized boolean cancel(Reminder.Owner owner, UUID id) {
        Optional<Reminder> own = pending(owner).stream()
                .filter(reminder -> reminder.id().equals(id))
                .findFirst();
        own.ifPresent(reminder -> {
            store().end(reminder, clock.instant());
            bot.bus().emitSync(Reminder.CANCELLED, reminder);
        });
        return own.isPresent();
    }

    /** Tries at once what could not be delivered to that chat. */
    public synchronized void retry(String chat) {
        retries++;
        if (unreachableUntil.keySet().removeIf(owner -> owner.chat().equals(chat))) {
            nextLook = Instant.MIN;
        }
    }

    @BotRunner(every = "${sample.tick:1s}")
    synchronized void deliverDue() {
        ReminderStore current = store;
        Instant now = clock.instant();
        // During a rolling deploy two processes share the store, and only the one that holds the inbox may send.
        if (current == null || bot.accounts().get(0).inbox().state() != QueueState.ACTIVE) {
            nextLook = Instant.MIN;
            return;
        }
        if (now.isBefore(nextLook)) {
            return;
        }
        List<Reminder> pending = current.pending();
        unreachableUntil.values().removeIf(until -> !until.isAfter(now));
        nextLook = now.plus(RETRY);
        for (Reminder reminder : pending) {
            if (reminder.due().isAfter(now)) {
                lookAt(reminder.due());
            } else if (!sending.containsKey(reminder.id()) && !unreachableUntil.containsKey(reminder.owner())) {
                deliver(reminder, current);
            }
        }
    }

    @BotRunner(every = "1h")
    void forgetOldIds() {
        ReminderStore current = store;
        if (current != null) {
            current.forgetEndedBefore(clock.instant().minus(MEMORY));
        }
    }

    private void deliver(Reminder reminder, ReminderStore current) {
        if (current.hasEnded(reminder)) {
            current.end(reminder, clock.instant());
            return;
        }
        long retriesBefore = retries;
        var marked = new CompletableFuture<Void>();
        sending.put(reminder.id(), marked);
        // Composed, so that an account that is no longer configured is a refusal like any other.
        CompletableFuture.completedFuture(reminder.owner())
                .thenCompose(owner -> bot.messenger(owner.adapter())
                        .send(
                                Chat.of(owner.chat()),
                                bot.translator().translate(reminder.language(), "reminder.due", reminder.text())))
                .whenComplete((sent, refusal) -> {
                    try {
                        settle(reminder, refusal == null, retriesBefore, current);
                    } finally {
                        marked.complete(null);
                    }
                });
    }

    private synchronized void settle(Reminder reminder, boolean delivered, long retriesBefore, ReminderStore current) {
        Instant now = clock.instant();
        sending.remove(reminder.id());
        if (delivered || reminder.due().plus(MEMORY).isBefore(now)) {
            current.end(reminder, now);
        } else if (retries == retriesBefore) {
            unreachableUntil.put(reminder.owner(), now.plus(RETRY));
        } else {
            lookAt(now);
        }
        if (delivered) {
            bot.bus().emitSync(Reminder.DELIVERED, reminder);
        }
    }

    private void lookAt(Instant time) {
        if (time.isBefore(nextLook)) {
            nextLook = time;
        }
    }

    private ReminderStore store() {
        return requireNonNull(store, "The plugin is not loaded");
    }
}

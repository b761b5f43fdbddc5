package dev.lifecycle.sample.reminders;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.SendPendingException;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.PluginCallbacks;
import dev.lifecycle.webchat.WebChatAdapter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Keeps reminders, and has the scheduler deliver them. One ends only after the platform has taken its message. */
@Component
@BotPlugin("reminders")
public class Reminders implements PluginCallbacks {

    static final int MOST_PER_OWNER = 10;

    private static final Duration RETRY = Duration.ofMinutes(10);

    /** How long a refused reminder is tried, and an ended one's id is kept. */
    private static final Duration MEMORY = Duration.ofDays(30);

    record Due(Reminder reminder) {}

    private final Bot bot;
    private final EventScheduler scheduler;
    private final JsonMapper json;
    private volatile @Nullable ReminderStore store;

    Reminders(Bot bot, EventScheduler scheduler, JsonMapper json) {
        this.bot = bot;
        this.scheduler = scheduler;
        this.json = json;
    }

    @Override
    public void onLoad(PluginContext context) {
        store = new ReminderStore(context.store(), json);
        context.bus().spawn(() -> {
            for (Reminder old : store().withoutSchedule()) {
                if (!Thread.currentThread().isInterrupted()) {
                    schedule(old, old.due());
                }
            }
        });
    }

    /** Adds it, unless it is known. False if its owner has too many. */
    boolean add(Reminder reminder) {
        List<Reminder> pending = pending(reminder.owner());
        Optional<Reminder> known = find(pending, reminder.id());
        if (known.isPresent()) {
            // The update runs again, perhaps after a crash that came before its schedule was stored.
            schedule(known.get(), known.get().due());
        } else if (!store().hasEnded(reminder)) {
            if (pending.size() >= MOST_PER_OWNER) {
                return false;
            }
            store().add(reminder);
            schedule(reminder, reminder.due());
            bot.bus().emitSync(Reminder.SET, reminder);
        }
        return true;
    }

    List<Reminder> pending(Reminder.Owner owner) {
        return store().pending(owner);
    }

    int count() {
        return store().count();
    }

    /** Tells whether the owner had such a reminder. */
    boolean cancel(Reminder.Owner owner, UUID id) {
        Optional<Reminder> own = find(pending(owner), id);
        own.ifPresent(reminder -> {
            store().end(reminder, now());
            scheduler.cancel("reminder:" + id);
            bot.bus().emitSync(Reminder.CANCELLED, reminder);
        });
        return own.isPresent();
    }

    @LifecycleHandler(key = "#due.reminder.owner")
    @Nullable
    CompletableFuture<Void> deliver(Due due) {
        Reminder reminder = due.reminder();
        if (store().hasEnded(reminder)) {
            store().end(reminder, now());
            return null;
        }
        String text = bot.translator().translate(reminder.language(), "reminder.due", reminder.text());
        // Composed, so that an account that is no longer configured is a refusal like any other.
        // Copied, so that the outcome is still recorded if the shutdown stops waiting for it.
        return CompletableFuture.completedFuture(reminder.owner())
                .thenCompose(owner -> handOver(owner, text))
                .handle((sent, refusal) -> refusal == null || refusal.getCause() instanceof SendPendingException)
                .thenAccept(taken -> settle(reminder, taken))
                .copy();
    }

    /** A visitor of the page may be away for days. The outbox then keeps the message, and this handler is free for the next. */
    private CompletableFuture<?> handOver(Reminder.Owner owner, String text) {
        Messenger messenger = bot.messenger(owner.adapter());
        Chat chat = Chat.of(owner.chat());
        return owner.adapter().equals(WebChatAdapter.PLATFORM)
                ? messenger.enqueue(chat, text)
                : messenger.send(chat, text);
    }

    private void settle(Reminder reminder, boolean taken) {
        if (taken || reminder.due().plus(MEMORY).isBefore(now())) {
            store().end(reminder, now());
        } else {
            schedule(reminder, now().plus(RETRY));
        }
        if (taken) {
            bot.bus().emitSync(Reminder.DELIVERED, reminder);
        }
    }

    @BotRunner(every = "1h")
    void forgetOldIds() {
        store().forgetEndedBefore(now().minus(MEMORY));
    }

    Instant now() {
        return bot.bus().clock().instant();
    }

    private void schedule(Reminder reminder, Instant when) {
        scheduler.schedule("reminder:" + reminder.id(), when, new Due(reminder));
    }

    private static Optional<Reminder> find(List<Reminder> reminders, UUID id) {
        return reminders.stream().filter(reminder -> reminder.id().equals(id)).findFirst();
    }

    private ReminderStore store() {
        return requireNonNull(store, "The plugin is not loaded");
    }
}

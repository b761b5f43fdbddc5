package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.SessionOwner;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.bot.store.SessionStore;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One account's sessions: in the bot's storage, where they change with the update's finish, or in the application's store. */
public final class Sessions {

    private static final Logger log = LoggerFactory.getLogger(Sessions.class);
    private static final String CUSTOM = "the application's SessionStore";

    private final Adapter adapter;
    private final String account;
    private final ValueStore values;
    private final CircuitBreaker breaker;
    private final @Nullable SessionStore custom;

    public Sessions(Adapter adapter, ValueStore values, CircuitBreaker breaker, @Nullable SessionStore custom) {
        this.adapter = adapter;
        this.account = Inbox.accountOf(adapter);
        this.values = values;
        this.breaker = breaker;
        this.custom = custom;
    }

    public Map<String, Session> find(List<String> keys, Delivery delivery) {
        Map<String, Session> found = new HashMap<>();
        SessionStore own = custom;
        if (own != null) {
            delivery.runTimed(
                    CUSTOM,
                    () -> keys.forEach(key -> found.computeIfAbsent(key, same -> own.find(account + " " + key))));
            return found;
        }
        List<String> stored = new ArrayList<>(keys.size());
        for (String key : keys) {
            SessionChange known = delivery.uncommittedSession(key);
            if (known == null) {
                stored.add(key);
            } else if (known.session() != null) {
                found.put(key, known.session());
            }
        }
        if (!stored.isEmpty()) {
            found.putAll(breaker.call(() -> values.sessions(stored)));
        }
        return found;
    }

    /** Makes the changes. The timers, by the key of their session, commit with the update's finish. */
    public void save(List<SessionChange> changes, Map<String, StagingChange> timers, Delivery delivery) {
        List<SessionChange> counting = delivery.changeSessions(changes, timers, custom == null);
        SessionStore own = custom;
        if (own == null) {
            return;
        }
        for (SessionChange change : counting) {
            delivery.runTimed(CUSTOM, () -> own.save(account + " " + change.key(), change.session()));
            StagingChange timer = timers.get(change.key());
            if (timer != null) {
                delivery.stageWithFinish(timer);
            }
        }
    }

    /** Asks the platform, and blocks. Few do, so without an answer the scene goes on as for any member. */
    boolean writesAnonymously(SessionOwner owner) {
        Chat chat = owner.chat();
        Sender sender = owner.sender();
        try {
            return chat != null && sender != null && adapter.writesAnonymously(chat, sender.id());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        } catch (Exception failure) {
            log.warn("Could not find out whether a press is an anonymous admin's: {}", failure.toString());
            return false;
        }
    }

    Adapter adapter() {
        return adapter;
    }

    boolean isCustom() {
        return custom != null;
    }

    /** Reads what is kept in the bot's storage even where the application has a store of its own. */
    public @Nullable Session findInBotStorage(String key) {
        return breaker.call(() -> values.sessions(List.of(key))).get(key);
    }

    /** The state of an entry that updates leave with their finish, if it has not expired. */
    public @Nullable String noteUnder(String key, Delivery delivery, Instant now) {
        SessionChange uncommitted = delivery.uncommittedSession(key);
        Session entry = uncommitted == null ? findInBotStorage(key) : uncommitted.session();
        return entry == null || !entry.expiresAt().isAfter(now) ? null : entry.state();
    }
}

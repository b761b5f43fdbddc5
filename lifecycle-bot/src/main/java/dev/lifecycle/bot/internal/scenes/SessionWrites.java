package dev.lifecycle.bot.internal.scenes;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.Visit;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One update's changes to sessions, with the timers of those that have an expiry action. Such a session lasts until its timer
 * has had its turn among the chat's updates, so that either a step or the action has the last word, and never both. Used under
 * its {@link SceneSession}'s lock.
 */
final class SessionWrites {

    /** The last moment that SQL's timestamps can hold, should an application's store use them. */
    private static final Instant LATEST_EXPIRY = Instant.parse("9999-12-30T00:00:00Z");

    /** How long a session is kept past its timer, for a bot that is down then. */
    private static final Duration KEPT_FOR_TIMER = Duration.ofDays(30);

    /** How long a session waits for its question to go, on top of its lifetime. */
    private static final Duration KEPT_FOR_QUESTION = Duration.ofDays(7);

    private final Map<String, SessionChange> changes = new LinkedHashMap<>(2);
    private final Map<String, StagingChange> timers = new HashMap<>(0);
    private final Sessions store;
    private final Delivery delivery;
    private final LifecycleClock clock;
    private long activeAtMillis;

    SessionWrites(Sessions store, Delivery delivery, LifecycleClock clock) {
        this.store = store;
        this.delivery = delivery;
        this.clock = clock;
    }

    /** Keeps the session for another lifetime. */
    void put(ActiveStep at, String stateJson, Visit visit) {
        put(at, stateJson, visit, after(at.entry().scene().lifetime()));
    }

    /**
     * Saves again, for longer, a session that this update has saved, since its question has to wait.
     *
     * @return what starts its lifetime once the question has gone; null if a later update has changed the session
     */
    StagingChange.@Nullable Put hold(ActiveStep at, String stateJson, Visit visit) {
        SessionChange own = changes.get(at.key());
        Session saved = own == null ? null : own.session();
        if (saved == null
                || (delivery.isUrgent()
                        && !isKeptUntil(
                                store.find(List.of(at.key()), delivery).get(at.key()),
                                saved.expiresAt().toEpochMilli()))) {
            return null;
        }
        clear();
        put(at, stateJson, visit, capped(after(at.entry().scene().lifetime()).plus(KEPT_FOR_QUESTION)));
        save();
        Session held = requireNonNull(requireNonNull(changes.get(at.key())).session());
        return SceneEvent.asked(held.scene(), at.owner(), held.expiresAt().toEpochMilli(), delivery.update())
                .staged(store.adapter(), 0, null);
    }

    /** Whether the session is the one that was saved with that expiry, which an application's store may round to seconds. */
    boolean isKeptUntil(@Nullable Session session, long millis) {
        return session != null && Math.abs(session.expiresAt().toEpochMilli() - millis) < (store.isCustom() ? 1000 : 1);
    }

    private void put(ActiveStep at, String stateJson, Visit visit, Instant end) {
        if (at.entry().onExpiry() == null) {
            put(at, SessionJson.write(stateJson, visit, at.history(), 0, false), end);
        } else {
            String json = SessionJson.write(stateJson, visit, at.history(), end.toEpochMilli(), false);
            put(at, json, capped(end.plus(KEPT_FOR_TIMER)));
            timers.put(at.key(), timer(at, end.toEpochMilli()));
        }
    }

    /** Ends the session, but keeps it for a replay of its expiry action. */
    void putExpired(ActiveStep at) {
        String state = SessionJson.writeState(at.state(), at.entry().scene());
        put(at, SessionJson.write(state, at.visit(), at.history(), at.timerAtMillis(), true), after(KEPT_FOR_TIMER));
    }

    /** Sets the timer that the session names. A crash may have lost it, if the application's store has the session. */
    void restoreTimer(ActiveStep at) {
        if (store.isCustom()) {
            delivery.stageWithFinish(timer(at, at.timerAtMillis()));
        }
    }

    void remove(String key, boolean withTimer) {
        changes.put(key, new SessionChange(key, null));
        if (withTimer || timers.containsKey(key)) {
            timers.put(key, new StagingChange.Remove(Inbox.accountOf(store.adapter()), key));
        }
    }

    /** Saves the change at once, so that it holds even if a handler fails. */
    void saveNow(SessionChange change) {
        changes.put(change.key(), change);
        store.save(List.of(change), Map.of(), delivery);
    }

    /** Keeps the updates that this urgent one has overtaken from changing the scene. */
    void overrideEarlier() {
        delivery.overtaking().overrideEarlier(this::note);
    }

    private @Nullable String note(String key) {
        return store.noteUnder(key, delivery, clock.instant());
    }

    void clear() {
        changes.clear();
        timers.clear();
    }

    void save() {
        if (!changes.isEmpty()) {
            delivery.overtaking().yieldToLater(this::note);
            store.save(List.copyOf(changes.values()), timers, delivery);
        }
    }

    /** Has lifetimes count from now, which is before the user can see a reply, and not from the later save. */
    void noteActivity() {
        activeAtMillis = clock.millis();
    }

    Instant after(Duration time) {
        long now = activeAtMillis == 0 ? clock.millis() : activeAtMillis;
        long millis = Math.min(TimeUnit.MILLISECONDS.convert(time), LATEST_EXPIRY.toEpochMilli() - now);
        return Instant.ofEpochMilli(now + millis);
    }

    private static Instant capped(Instant expiry) {
        return expiry.isAfter(LATEST_EXPIRY) ? LATEST_EXPIRY : expiry;
    }

    private void put(ActiveStep at, String json, Instant keptUntil) {
        var session = new Session(at.entry().scene().name(), at.step().name(), json, keptUntil);
        changes.put(at.key(), new SessionChange(at.key(), session));
    }

    private StagingChange timer(ActiveStep at, long dueAtMillis) {
        return SceneEvent.expiry(at.key(), at.entry().scene().name(), at.owner(), dueAtMillis, delivery.update())
                .staged(store.adapter(), dueAtMillis, at.key());
    }
}

package dev.lifecycle.bot.internal.scenes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.StoredJson;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.RegisteredHandler;
import dev.lifecycle.bot.internal.routing.SceneRegistry;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One update's view of the scene that it is in: it reads the session once, and collects the changes to it. */
public final class SceneSession {

    private static final Logger log = LoggerFactory.getLogger(SceneSession.class);

    private final Map<String, SessionChange> changes = new LinkedHashMap<>(2);
    private final SceneRegistry scenes;
    private final Sessions store;
    private final List<SceneScope> scopes;
    private final Delivery delivery;
    private boolean read;
    private @Nullable ActiveStep current;

    public SceneSession(SceneRegistry scenes, Sessions store, List<SceneScope> scopes, Delivery delivery) {
        this.scenes = scenes;
        this.store = store;
        this.scopes = scopes;
        this.delivery = delivery;
    }

    /** The first session in the order of the scopes. One that cannot be continued is dropped on the way. */
    public synchronized @Nullable ActiveStep current() {
        if (!read && !scenes.isEmpty()) {
            List<String> keys = scopes.stream()
                    .map(scope -> SessionKeys.of(scope, delivery.update()))
                    .filter(Objects::nonNull)
                    .toList();
            Map<String, Session> sessions = store.find(keys, delivery);
            String newChat = delivery.update().migratedTo();
            if (newChat != null) {
                follow(sessions, newChat);
            } else {
                current = keys.stream()
                        .filter(sessions::containsKey)
                        .map(key -> resume(key, requireNonNull(sessions.get(key))))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
            }
            read = true;
        }
        return current;
    }

    private void follow(Map<String, Session> sessions, String newChat) {
        for (SceneScope scope : SceneScope.values()) {
            String from = SessionKeys.of(scope, delivery.update());
            String to = SessionKeys.of(scope, newChat, delivery.update().sender());
            if (from != null && to != null && !from.equals(to) && sessions.containsKey(from)) {
                changes.put(from, new SessionChange(from, null));
                // The two chats run in parallel, so the new one may have begun a scene of its own.
                if (store.find(List.of(to), delivery).isEmpty()) {
                    changes.put(to, new SessionChange(to, sessions.get(from)));
                }
            }
        }
        // Now, as the move holds even if a handler fails on the notice.
        save();
    }

    public synchronized void readAgain() {
        read = false;
        changes.clear();
    }

    private @Nullable ActiveStep resume(String key, Session session) {
        if (session.expiresAt().isBefore(Instant.now())) {
            return null;
        }
        SceneRegistry.Entry entry = scenes.named(session.scene());
        RegisteredHandler step = entry == null ? null : entry.steps().get(session.step());
        if (entry == null || step == null) {
            return drop(key, session, "that step no longer exists");
        }
        try {
            // An unloaded plugin's session waits for its return.
            return step.isActive()
                    ? new ActiveStep(
                            key,
                            entry,
                            step,
                            StoredJson.MAPPER.readValue(
                                    session.state(), entry.scene().stateType()))
                    : null;
        } catch (JsonProcessingException unreadable) {
            // Jackson's message would quote what the user has entered.
            return drop(
                    key, session, "its state is no " + entry.scene().stateType().getName());
        }
    }

    private @Nullable ActiveStep drop(String key, Session session, String reason) {
        log.warn("Dropped the session of {} at {}/{}: {}", key, session.scene(), session.step(), reason);
        changes.put(key, new SessionChange(key, null));
        return null;
    }

    public synchronized void apply(Move move, boolean byStep) {
        if (move.kind() == Move.Kind.PASS) {
            throw new IllegalStateException("Move.pass() must be returned at once, not from a future");
        }
        ActiveStep from = move.kind() == Move.Kind.ENTER && !byStep ? null : current();
        if (from != null) {
            changes.put(from.key(), new SessionChange(from.key(), null));
        }
        if (move.kind() == Move.Kind.ENTER) {
            enter(move);
        } else if (move.kind() != Move.Kind.EXIT) {
            if (from == null) {
                throw new IllegalStateException("The handler wants to go on with a scene, but the user is in none");
            }
            String step = move.kind() == Move.Kind.NEXT
                    ? move.step()
                    : from.step().trigger().name();
            keep(from.key(), from.entry(), step, move.state() == null ? from.state() : move.state());
        }
    }

    private void enter(Move move) {
        SceneRegistry.Entry entry = scenes.named(move.scene());
        if (entry == null) {
            throw new IllegalArgumentException("No scene is named '" + move.scene() + "'");
        }
        String key = SessionKeys.of(entry.scene().scope(), delivery.update());
        if (key == null) {
            throw new IllegalStateException(
                    "This update lacks the chat or sender that scene " + move.scene() + " goes by");
        }
        keep(key, entry, move.step(), move.state());
    }

    private void keep(String key, SceneRegistry.Entry entry, String step, @Nullable Object state) {
        Scene.Definition scene = entry.scene();
        if (!entry.steps().containsKey(step)) {
            throw new IllegalArgumentException("Scene %s has no step '%s'; it has %s"
                    .formatted(scene.name(), step, new TreeSet<>(entry.steps().keySet())));
        }
        if (state != null && !scene.stateType().isInstance(state)) {
            throw new IllegalArgumentException("The state of scene %s is a %s, not a %s"
                    .formatted(
                            scene.name(),
                            scene.stateType().getName(),
                            state.getClass().getName()));
        }
        String json = toJson(state, scene);
        changes.put(
                key,
                new SessionChange(
                        key, new Session(scene.name(), step, json, Instant.now().plus(scene.lifetime()))));
    }

    /** State that cannot be read back must fail here, not vanish at the next step. */
    private static String toJson(@Nullable Object state, Scene.Definition scene) {
        try {
            String json = StoredJson.MAPPER.writerFor(scene.stateType()).writeValueAsString(state);
            StoredJson.MAPPER.readValue(json, scene.stateType());
            return json;
        } catch (JsonProcessingException unfit) {
            throw new IllegalArgumentException(
                    "The state of scene " + scene.name() + " cannot be stored as JSON and read back; a record can",
                    unfit);
        }
    }

    public synchronized void save() {
        if (!changes.isEmpty()) {
            store.save(List.copyOf(changes.values()), delivery);
        }
    }
}

package dev.lifecycle.bot.internal.scenes;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.RegisteredHandler;
import dev.lifecycle.bot.internal.routing.SceneRegistry;
import dev.lifecycle.bot.internal.routing.StepFinder;
import dev.lifecycle.bot.internal.routing.Visit;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.time.LifecycleClock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One update's view of the scene that it is in: it reads the session once, and collects the changes to it. Thread-safe. */
public final class SceneSession {

    private static final Logger log = LoggerFactory.getLogger(SceneSession.class);

    /** The last moment that SQL's timestamps can hold, should an application's store use them. */
    private static final Instant LATEST_EXPIRY = Instant.parse("9999-12-30T00:00:00Z");

    /** Where a move has taken the session. */
    private record Destination(String key, Scene.Definition scene, String step, String stateJson, Visit visit) {}

    private final SceneRegistry scenes;
    private final Sessions store;
    private final SessionLookup lookup;
    private final Delivery delivery;
    private final LifecycleClock clock;

    @GuardedBy("this")
    private final Map<String, SessionChange> changes = new LinkedHashMap<>(2);

    /** Null until the storage has been read. */
    @GuardedBy("this")
    private @Nullable List<SessionLookup.Found> found;

    @GuardedBy("this")
    private @Nullable ActiveStep current;

    /** Where this update failed before, if this is a replay. */
    @GuardedBy("this")
    private @Nullable FailurePoint replayed;

    @GuardedBy("this")
    private @Nullable Destination destination;

    @GuardedBy("this")
    private boolean moved;

    /** The buttons that were sent with this update's own token, before it was known where the session goes. */
    @GuardedBy("this")
    private final Set<String> shownBeforeMove = new HashSet<>(0);

    @GuardedBy("this")
    private boolean showedButtons;

    /** What to store if the update fails now; null keeps what is stored. Read without the lock, which I/O may hold. */
    private volatile @Nullable FailurePoint onFailure;

    /** Creates one that has read nothing yet. */
    public SceneSession(
            SceneRegistry scenes, Sessions store, List<SceneScope> scopes, Delivery delivery, LifecycleClock clock) {
        this.scenes = scenes;
        this.store = store;
        this.lookup = new SessionLookup(store, scopes, delivery);
        this.delivery = delivery;
        this.clock = clock;
        if (!scenes.isEmpty()) {
            onFailure = delivery.mayBeRepeat() ? null : FailurePoint.OUTSIDE;
            delivery.onFailureStore(this::failureEntry);
        }
    }

    /** The first session in the order of the scopes. One that cannot be continued is dropped on the way. */
    public synchronized @Nullable ActiveStep current() {
        if (found == null && !scenes.isEmpty()) {
            read();
        }
        return current;
    }

    /**
     * As {@link StepFinder#claim}.
     *
     * @throws ReplayRefusedException if the update failed in a step that the session has left since
     */
    public synchronized @Nullable ActiveStep claim(Predicate<ActiveStep> takes) {
        ActiveStep active = current();
        if (replayed != null) {
            if (!replayed.takenByStep()) {
                return null;
            }
            replayed.requireStillAt(active);
        }
        if (active == null || !takes.test(active)) {
            return null;
        }
        onFailure = FailurePoint.at(active, true);
        return active;
    }

    /** Notes that the step has let the update go on to another handler. */
    public synchronized void passedOn() {
        onFailure = FailurePoint.at(current, false);
    }

    /** Forgets what was read, as another chat's step may have changed the session. */
    public synchronized void readAgain() {
        found = null;
        changes.clear();
    }

    /** Notes a move for {@link #save}, and throws if it cannot be made. */
    public synchronized void apply(Move move, boolean byStep) {
        if (move.kind() == Move.Kind.PASS) {
            throw new IllegalStateException("Move.pass() must be returned at once, not from a future");
        }
        keepDestination();
        boolean entering = move.kind() == Move.Kind.ENTER;
        if (delivery.isUrgent() && (entering || move.kind() == Move.Kind.EXIT)) {
            delivery.overrideEarlierMoves();
            // One of those may have ended since the session was read.
            found = null;
        }
        ActiveStep from = entering && !byStep ? null : current();
        if (from != null) {
            if (replayed != null) {
                replayed.requireStillAt(from);
            }
            removeAll(from.entry().scene().scope());
        }
        moved = true;
        destination = null;
        if (entering) {
            enter(move);
        } else if (move.kind() != Move.Kind.EXIT) {
            if (from == null) {
                throw new IllegalStateException("The handler wants to go on with a scene, but the user is in none");
            }
            Object state = move.state() == null ? from.state() : move.state();
            destination = move.kind() == Move.Kind.NEXT
                    ? destination(from.entry(), move.step(), state, newVisit())
                    : destination(from.entry(), from.step().trigger().name(), state, from.visit());
        }
    }

    /** Gives the buttons that steps take a token, so that their presses count only for the visit that shows them. */
    public Reply withStepTokens(Reply reply) {
        return scenes.isEmpty() || reply.keyboard().isEmpty() ? reply : reply.mapButtons(this::withStepToken);
    }

    /** Hands the changes to the store. */
    public synchronized void save() {
        if (!moved && !shownBeforeMove.isEmpty()) {
            // Another handler has shown the current step's buttons again, so the visit must learn their token.
            ActiveStep active = current();
            if (active != null
                    && !Collections.disjoint(
                            shownBeforeMove, active.step().trigger().buttons())) {
                apply(Move.stay(), true);
            }
        }
        keepDestination();
        if (!changes.isEmpty()) {
            store.save(List.copyOf(changes.values()), delivery);
        }
    }

    @GuardedBy("this")
    private void read() {
        IncomingUpdate update = delivery.update();
        onFailure = null;
        Session failure = delivery.mayBeRepeat() ? store.findInBotStorage(SessionKeys.failureOf(update.id())) : null;
        replayed = failure == null ? null : FailurePoint.read(failure);
        onFailure = replayed;
        String from = update.migratedFrom();
        String to = update.migratedTo();
        if (from != null && to != null) {
            // Saved at once, as the migration holds even if a handler fails on its notice.
            SessionChange migration = SessionLookup.migration(
                    from, to, expiry(scenes.longestLifetime()).plus(Duration.ofDays(1)));
            changes.put(migration.key(), migration);
            store.save(List.of(migration), delivery);
        }
        List<SessionLookup.Found> sessions = lookup.find(clock.instant());
        current = null;
        for (int at = 0; at < sessions.size() && current == null; at++) {
            current = resume(sessions.get(at).key(), sessions.get(at).session());
        }
        found = sessions;
        if (replayed == null) {
            onFailure = FailurePoint.at(current, false);
        }
    }

    @GuardedBy("this")
    private @Nullable ActiveStep resume(String key, Session session) {
        SceneRegistry.Entry entry = scenes.named(session.scene());
        RegisteredHandler step = entry == null ? null : entry.steps().get(session.step());
        if (entry == null || step == null) {
            return drop(key, session, "that step no longer exists");
        }
        if (!step.isActive()) {
            // An unloaded plugin's session waits for its return.
            return null;
        }
        try {
            SessionJson.Content content =
                    SessionJson.read(session, entry.scene().stateType());
            return new ActiveStep(key, entry, step, content.state(), content.visit());
        } catch (IOException unreadable) {
            // Jackson's message would quote what the user has entered.
            return drop(
                    key, session, "its state is no " + entry.scene().stateType().getName());
        }
    }

    @GuardedBy("this")
    private @Nullable ActiveStep drop(String key, Session session, String reason) {
        log.warn("Dropped the session of {} at {}/{}: {}", key, session.scene(), session.step(), reason);
        remove(key);
        return null;
    }

    @GuardedBy("this")
    private void enter(Move move) {
        SceneRegistry.Entry entry = scenes.named(move.scene());
        if (entry == null) {
            throw new IllegalArgumentException("No scene is named '" + move.scene() + "'");
        }
        if (found == null && lookup.hasOtherKeys()) {
            read();
        }
        removeAll(entry.scene().scope());
        destination = destination(entry, move.step(), move.state(), newVisit());
    }

    /** Removes the scope's sessions under all keys, or one that was hidden behind another would come back. */
    @GuardedBy("this")
    private void removeAll(SceneScope scope) {
        for (SessionLookup.Found each : Objects.requireNonNullElse(found, List.<SessionLookup.Found>of())) {
            if (each.scope() == scope) {
                remove(each.key());
            }
        }
    }

    @GuardedBy("this")
    private void remove(String key) {
        changes.put(key, new SessionChange(key, null));
    }

    private Destination destination(SceneRegistry.Entry entry, String step, @Nullable Object state, Visit visit) {
        Scene.Definition scene = entry.scene();
        if (!entry.steps().containsKey(step)) {
            throw new IllegalArgumentException("Scene %s has no step '%s'; it has %s"
                    .formatted(scene.name(), step, new TreeSet<>(entry.steps().keySet())));
        }
        String key = SessionKeys.of(scene.scope(), delivery.update());
        if (key == null) {
            throw new IllegalStateException(
                    "This update lacks the chat or sender that scene " + scene.name() + " goes by");
        }
        return new Destination(key, scene, step, SessionJson.writeState(state, scene), visit);
    }

    @GuardedBy("this")
    private void keepDestination() {
        if (destination != null) {
            changes.put(destination.key(), new SessionChange(destination.key(), toSession(destination)));
        }
    }

    @GuardedBy("this")
    private Session toSession(Destination reached) {
        Visit visit = reached.visit();
        if (visit.id() == ownToken()) {
            visit = new Visit(visit.tokens(), showedButtons && isPressWithoutToken());
        } else if (!shownBeforeMove.isEmpty()) {
            visit = visit.with(ownToken());
        }
        return new Session(
                reached.scene().name(),
                reached.step(),
                SessionJson.write(reached.stateJson(), visit),
                expiry(reached.scene().lifetime()));
    }

    private synchronized Button withStepToken(Button button) {
        if (!(button instanceof Button.Action action)
                || !scenes.takesButton(action.payload().name())) {
            return button;
        }
        showedButtons = true;
        if (!moved) {
            shownBeforeMove.add(action.payload().name());
        }
        int token = destination == null ? ownToken() : destination.visit().id();
        return new Button.Action(
                action.label(),
                new ButtonPayload(action.payload().name(), action.payload().arguments(), token));
    }

    private boolean isPressWithoutToken() {
        String data = delivery.update().buttonData();
        ButtonPayload payload = data == null ? null : PayloadType.BASE64.decode(data);
        return data != null && (payload == null || payload.stepToken() == 0);
    }

    private Visit newVisit() {
        return new Visit(List.of(ownToken()), false);
    }

    /** It comes from the update's id, so the buttons that were sent before a crash still work after the update has run again. */
    private int ownToken() {
        var checksum = new CRC32();
        checksum.update(delivery.update().id().getBytes(StandardCharsets.UTF_8));
        return (int) (1 + checksum.getValue() % ButtonPayload.MAX_STEP_TOKEN);
    }

    private Instant expiry(Duration lifetime) {
        long now = clock.millis();
        long millis = Math.min(TimeUnit.MILLISECONDS.convert(lifetime), LATEST_EXPIRY.toEpochMilli() - now);
        return Instant.ofEpochMilli(now + millis);
    }

    private @Nullable SessionChange failureEntry(String updateId) {
        FailurePoint point = onFailure;
        return point == null ? null : point.toChange(updateId, clock.instant());
    }
}

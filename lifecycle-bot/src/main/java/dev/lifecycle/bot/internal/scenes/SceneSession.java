package dev.lifecycle.bot.internal.scenes;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.SessionOwner;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.SceneRegistry;
import dev.lifecycle.bot.internal.routing.SceneStep;
import dev.lifecycle.bot.internal.routing.StepFinder;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One update's view of the scene that it is in: it reads the session once, and collects the changes to it. Thread-safe. */
public final class SceneSession {

    private final SceneRegistry scenes;
    private final Sessions store;
    private final List<SceneScope> scopes;
    private final Delivery delivery;
    private final LifecycleClock clock;
    private final SessionOwner owner;

    @GuardedBy("this")
    private final SessionWrites writes;

    @GuardedBy("this")
    private final StepTokens tokens;

    /** Null until the storage has been read. */
    @GuardedBy("this")
    private SessionReader.@Nullable Result read;

    /** Read without the lock, which I/O may hold. */
    private volatile @Nullable ActiveStep claimed;

    /** Where this update failed before, if this is a replay. */
    @GuardedBy("this")
    private @Nullable FailurePoint replayed;

    @GuardedBy("this")
    private Moves.@Nullable Destination destination;

    /** The step whose entry action has begun. From then on it is the current one. */
    @GuardedBy("this")
    private @Nullable ActiveStep entered;

    @GuardedBy("this")
    private boolean moved;

    /** What to store if the update fails now; null keeps what is stored. Read without the lock, which I/O may hold. */
    private volatile @Nullable FailurePoint onFailure;

    /**
     * Creates one that has read nothing yet.
     *
     * @param member the new member whose session it is; null for the sender's
     */
    public SceneSession(
            SceneRegistry scenes,
            Sessions store,
            List<SceneScope> scopes,
            Delivery delivery,
            LifecycleClock clock,
            @Nullable Sender member) {
        SessionOwner sender = SessionOwner.of(delivery.update());
        this.scenes = scenes;
        this.store = store;
        this.scopes = scopes;
        this.delivery = delivery;
        this.clock = clock;
        this.owner = member == null ? sender : sender.with(member);
        this.writes = new SessionWrites(store, delivery, clock);
        this.tokens = new StepTokens(delivery.update(), member == null ? "" : member.id());
        if (!scenes.isEmpty() && member == null) {
            onFailure = delivery.mayBeRepeat() ? null : FailurePoint.OUTSIDE;
            delivery.onFailureStore(this::failureEntry);
        }
    }

    /** The first session in the order of the scopes. One that cannot be continued is passed over, and kept for a rollback. */
    public synchronized @Nullable ActiveStep current() {
        // An event may be for a scene that a deploy has removed, even the last one.
        if (entered != null || (scenes.isEmpty() && !(delivery.update() instanceof SceneEvent))) {
            return entered;
        }
        return (read == null ? read() : read).current();
    }

    /** The session that takes the update, once one has claimed it. */
    public @Nullable ActiveStep claimed() {
        return claimed;
    }

    /**
     * As {@link StepFinder#claim}.
     *
     * @param byAdmin asks the platform whether the sender is an admin; null if the anonymous admins' session is of no concern
     * @throws ReplayRefusedException if the update failed in a step that the session has left since
     */
    public synchronized @Nullable ActiveStep claim(Predicate<ActiveStep> takes, @Nullable BooleanSupplier byAdmin) {
        ActiveStep active = current();
        if (replayed != null && !replayed.takenByStep()) {
            return null;
        }
        if (byAdmin != null && (active == null || !takes.test(active))) {
            SessionReader.Result anonymous = ofAnonymousAdmins();
            ActiveStep theirs = anonymous == null ? null : anonymous.current();
            if (theirs != null && takes.test(theirs) && byAdmin.getAsBoolean()) {
                read = anonymous;
                active = theirs;
            }
        }
        if (replayed != null) {
            replayed.requireStillAt(active);
        }
        if (active == null || !takes.test(active)) {
            return null;
        }
        onFailure = FailurePoint.at(active, true);
        claimed = active;
        return active;
    }

    /** Claims the session that the event is meant for, unless that has ended or been renewed since. */
    public synchronized void claim(SceneEvent event) {
        ActiveStep active = current();
        if (event.startsLifetime()) {
            boolean stillHeld = active != null
                    && writes.isKeptUntil(requireNonNull(read).sessionUnder(active.key()), event.heldUntilMillis());
            claim(any -> stillHeld, null);
            return;
        }
        long timer = active == null ? 0 : active.timerAtMillis();
        if (active != null && event.isExpiry() && timer > event.dueAtMillis()) {
            writes.restoreTimer(active);
        }
        claim(any -> !event.isExpiry() || (timer != 0 && timer <= event.dueAtMillis()), null);
    }

    /**
     * Applies the event to a session that this version of the application cannot continue, if it is meant for one.
     *
     * @throws IllegalStateException if an expiry action is due, so that the expiry can be replayed after a rollback
     */
    public synchronized void endUnusable(SceneEvent event) {
        SessionReader.Result found = read;
        if (found == null || event.startsLifetime()) {
            return;
        }
        SceneRegistry.Entry entry = scenes.named(event.scene());
        for (String key : found.unusable()) {
            Session session = requireNonNull(found.sessionUnder(key));
            if (!event.isExpiry()) {
                writes.remove(key, true);
            } else if (SessionJson.isTimerDue(session, event.dueAtMillis())) {
                writes.saveNow(new SessionChange(key, SessionJson.asExpired(session)));
                if (entry == null || entry.onExpiry() != null) {
                    onFailure = null;
                    throw new IllegalStateException(
                            "A session of scene %s has expired at step '%s', but its step or its state is unknown here"
                                    .formatted(session.scene(), session.step()));
                }
            }
        }
    }

    /** Notes that the scene has let the update go on to another handler. */
    public synchronized void passedOn() {
        onFailure = FailurePoint.at(claimed, false);
    }

    /** Forgets what was read, as another chat's step may have changed the session. */
    public synchronized void readAgain() {
        read = null;
        claimed = null;
        writes.clear();
    }

    /**
     * Notes a move for {@link #save}, and throws if it cannot be made.
     *
     * @param byScene whether one of the current scene's own handlers has made it
     * @return the step that the session has come to; null if it has stayed or ended
     */
    public synchronized @Nullable ActiveStep apply(Move move, boolean byScene) {
        if (move.kind() == Move.Kind.PASS) {
            throw new IllegalStateException("Move.pass() must be returned at once, by the handler of a user's update");
        }
        keepDestination();
        boolean entering = move.kind() == Move.Kind.ENTER;
        if (delivery.isUrgent() && entered == null && (entering || move.kind() == Move.Kind.EXIT)) {
            writes.overrideEarlier();
            // One of those may have ended since the session was read.
            read = null;
        }
        ActiveStep from = entering && !byScene ? null : current();
        if (from != null) {
            if (replayed != null && entered == null) {
                replayed.requireStillAt(from);
            }
            writes.remove(from.key(), from.timerAtMillis() != 0);
            removeAll(from.entry().scene().scope());
        } else if (move.kind() == Move.Kind.EXIT && read != null) {
            // A rollback must not bring back what the user has left.
            read.unusable().forEach(key -> writes.remove(key, true));
        }
        moved = true;
        var moves = new Moves(scenes, tokens);
        destination = entering
                ? moves.enter(move, from == null ? ownerOfNew(move) : from.owner())
                : moves.goOn(move, from, entered != null);
        if (destination == null) {
            return null;
        }
        ActiveStep reached = destination.at();
        if (entering) {
            if (read == null && lookup(owner).hasOtherKeys()) {
                read();
            }
            removeAll(reached.entry().scene().scope());
        }
        return move.kind() == Move.Kind.STAY ? null : reached;
    }

    /** Makes the step that the session has come to the current one, for its entry action. */
    public synchronized void beginEntryAction() {
        entered = requireNonNull(destination).at();
    }

    /** Notes that a handler or action has ended. The session's lifetime counts from the last of them. */
    public synchronized void handlerEnded() {
        writes.noteActivity();
    }

    /** Whether the session has moved to, or stayed at, a step that a message can answer. */
    public synchronized boolean awaitsMessage() {
        return destination != null && destination.at().step().takesMessages();
    }

    /** Whether the session has moved to, or stayed at, a step that the button of that name answers. */
    public synchronized boolean awaitsButton(String name) {
        return destination != null && destination.at().step().forButton(name) != null;
    }

    /** Gives the buttons that scenes take a token, so that their presses count only for the visit that shows them. */
    public Reply withStepTokens(Reply reply) {
        return scenes.isEmpty() || reply.keyboard().isEmpty() ? reply : reply.mapButtons(this::withStepToken);
    }

    /** Hands the changes to the store. */
    public synchronized void save() {
        if (!moved && !tokens.shownBeforeMove().isEmpty()) {
            // Another handler has shown the current step's buttons again, so the visit must learn their token.
            ActiveStep at = current();
            if (at != null
                    && tokens.shownBeforeMove().stream()
                            .anyMatch(button -> at.entry().takesButton(at.step(), button))) {
                apply(Move.stay(), true);
            }
        }
        keepDestination();
        writes.save();
    }

    /** As {@link SessionWrites#hold}, for the session that {@link #save} has kept, if any. */
    public synchronized StagingChange.@Nullable Put holdForQuestion() {
        return destination == null
                ? null
                : writes.hold(
                        destination.at(),
                        destination.stateJson(),
                        tokens.complete(destination.at().visit()));
    }

    /** Gives the claimed session a whole lifetime from now. */
    public synchronized void startLifetime() {
        ActiveStep at = requireNonNull(claimed);
        writes.put(at, SessionJson.writeState(at.state(), at.entry().scene()), at.visit());
    }

    /** Ends the session whose expiry action has not ended well. Nothing else would, as its timer is used up. */
    public synchronized void expireDespiteFailure() {
        ActiveStep at = claimed;
        if (at != null) {
            writes.clear();
            writes.putExpired(at);
            writes.save();
        }
    }

    @GuardedBy("this")
    private SessionReader.Result read() {
        IncomingUpdate update = delivery.update();
        onFailure = null;
        Session failure = delivery.mayBeRepeat() ? store.findInBotStorage(SessionKeys.failureOf(update.id())) : null;
        replayed = failure == null ? null : FailurePoint.read(failure);
        onFailure = replayed;
        String from = update.migratedFrom();
        String to = update.migratedTo();
        if (from != null && to != null) {
            writes.saveNow(SessionLookup.migration(
                    from, to, writes.after(scenes.longestLifetime()).plus(Duration.ofDays(1))));
        }
        SessionReader.Result result = readOf(owner);

        read = result;
        if (replayed == null) {
            onFailure = FailurePoint.at(result.current(), false);
        }
        return result;
    }

    /** Admins who write anonymously share a session in the group's name, but their presses name the person. */
    private SessionReader.@Nullable Result ofAnonymousAdmins() {
        SessionOwner admins = anonymousAdmins();
        return admins == null ? null : readOf(admins);
    }

    private @Nullable SessionOwner anonymousAdmins() {
        Chat chat = owner.chat();
        return chat == null || chat.type() != Chat.Type.GROUP
                ? null
                : owner.with(new Sender(chat.id(), "", null, true));
    }

    /** A scene that an anonymous admin begins with a press must get what they then type in the group's name. */
    private SessionOwner ownerOfNew(Move entering) {
        SessionOwner admins = delivery.update().buttonData() == null ? null : anonymousAdmins();
        SceneRegistry.Entry entry = scenes.named(entering.scene());
        boolean mayType = entry != null
                && entry.scene().scope() == SceneScope.USER_IN_CHAT
                && entry.steps().values().stream().anyMatch(SceneStep::takesMessages);
        return admins != null && mayType && store.writesAnonymously(owner) ? admins : owner;
    }

    private SessionReader.Result readOf(SessionOwner whose) {
        return new SessionReader(scenes, whose, delivery.update() instanceof SceneEvent event ? event : null)
                .read(lookup(whose).find(clock.instant()));
    }

    private SessionLookup lookup(SessionOwner whose) {
        return new SessionLookup(store, scopes, delivery, whose);
    }

    /** Removes the scope's sessions under all keys, or one that was hidden behind another would come back. */
    @GuardedBy("this")
    private void removeAll(SceneScope scope) {
        for (SessionLookup.Found each : read == null ? List.<SessionLookup.Found>of() : read.found()) {
            if (each.scope() == scope) {
                writes.remove(each.key(), false);
            }
        }
    }

    @GuardedBy("this")
    private void keepDestination() {
        if (destination != null) {
            ActiveStep at = destination.at();
            writes.put(at, destination.stateJson(), tokens.complete(at.visit()));
        }
    }

    private synchronized Button withStepToken(Button button) {
        return button instanceof Button.Action action
                        && scenes.takesButton(action.payload().name())
                ? tokens.tie(
                        action,
                        moved,
                        destination == null ? null : destination.at().visit())
                : button;
    }

    private @Nullable SessionChange failureEntry(String updateId) {
        FailurePoint point = onFailure;
        return point == null ? null : point.toChange(updateId, clock.instant());
    }
}

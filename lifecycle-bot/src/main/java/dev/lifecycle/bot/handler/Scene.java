package dev.lifecycle.bot.handler;

import dev.lifecycle.SetupException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A dialogue of named steps. A handler begins it by returning {@link Move#enter}; from then on new messages go to the
 * current step, except commands and payments. Each method changes this scene and returns it.
 *
 * @param <S> its state, which is stored as JSON; a record will do
 */
public final class Scene<S> {

    /** A handler that gets the scene's state. */
    @FunctionalInterface
    public interface Step<S> {

        /** As {@link UpdateHandler#handle}. In a step, a result that is no {@link Move} stays there. */
        @Nullable
        Object handle(UpdateContext context, S state) throws Exception;
    }

    /** What a scene has been given, at one moment. Immutable. */
    public record Definition(
            String name,
            Class<?> stateType,
            List<Plugin.Binding> steps,
            List<Plugin.Binding> everyStep,
            Map<String, UpdateHandler> onEnter,
            @Nullable UpdateHandler onExpiry,
            SceneScope scope,
            Duration lifetime,
            boolean claimsCommands,
            boolean claimsPayments) {

        /** Takes copies of the handlers. */
        public Definition {
            steps = List.copyOf(steps);
            everyStep = List.copyOf(everyStep);
            onEnter = Map.copyOf(onEnter);
        }
    }

    private final String name;
    private final Class<S> stateType;
    private final List<Plugin.Binding> steps = new ArrayList<>();
    private final List<Plugin.Binding> everyStep = new ArrayList<>();
    private final Map<String, UpdateHandler> onEnter = new HashMap<>();
    private @Nullable UpdateHandler onExpiry;
    private SceneScope scope = SceneScope.USER_IN_CHAT;
    private Duration lifetime = Duration.ofDays(1);
    private boolean claimsCommands;
    private boolean claimsPayments;

    private Scene(String name, Class<S> stateType) {
        this.name = name;
        this.stateType = stateType;
    }

    /** A scene with state of that type; {@code Void} for none. */
    public static <S> Scene<S> named(String name, Class<S> stateType) {
        if (stateType.isPrimitive()) {
            throw new SetupException(
                    "The state of scene " + name + " is the primitive " + stateType + ".",
                    "Use its wrapper class, such as Long or Void.");
        }
        return new Scene<>(name, stateType);
    }

    /** Adds a step. */
    public Scene<S> step(String step, Step<S> handler) {
        return step(Trigger.step(step), handler);
    }

    /** Adds a step that a {@link Trigger#step} describes. A step can have several handlers, for different content or buttons. */
    public Scene<S> step(Trigger step, Step<S> handler) {
        if (step.definition().kind() != Trigger.Kind.STEP) {
            throw new SetupException("Scene " + name + " was given " + step + " as a step.", "Use Trigger.step.");
        }
        steps.add(new Plugin.Binding(step.definition(), withState(handler)));
        return this;
    }

    /**
     * Adds a handler of a command, a button or messages that holds in every step, and nowhere else. It comes before the step's
     * own, and after immediate handlers.
     */
    public Scene<S> everyStep(Trigger trigger, Step<S> handler) {
        Trigger.Definition taken = trigger.definition();
        if (taken.kind() == Trigger.Kind.STEP || taken.kind() == Trigger.Kind.UPDATE || taken.notice() != null) {
            throw new SetupException(
                    "Scene " + name + " was given " + trigger + " for every step.",
                    "Use the trigger of a command, a button or a user's messages.");
        }
        if (taken.immediate() || !taken.description().isEmpty()) {
            throw new SetupException(
                    "The %s holds only in scene %s, so it can be neither immediate nor in the menu."
                            .formatted(trigger, name),
                    "Leave that option out, or add the handler to the plugin.");
        }
        everyStep.add(new Plugin.Binding(taken, withState(handler)));
        return this;
    }

    /**
     * Sets what runs when {@link Move#enter}, {@link Move#next} or {@link Move#back} comes to the step, after that move's own reply
     * and as a part of its update. It usually returns the step's question. It can also return a move, as to skip the step.
     */
    public Scene<S> onEnter(String step, Step<S> action) {
        if (onEnter.putIfAbsent(step, withState(action)) != null) {
            throw new SetupException(
                    "Scene " + name + " has two actions on entering '" + step + "'.", "Join them into one.");
        }
        return this;
    }

    /**
     * Sets what runs when a session expires, in turn with the chat's updates and also after a restart. Its context has the
     * session's chat, user and state. The session then ends, unless the action returns a move that goes on. No middleware or policy
     * runs for it. If it throws, the session ends, and the expiry is kept among the failed updates.
     */
    public Scene<S> onExpiry(Step<S> action) {
        if (onExpiry != null) {
            throw new SetupException("Scene " + name + " has two expiry actions.", "Join them into one.");
        }
        onExpiry = withState(action);
        return this;
    }

    /** Sets whose messages it takes; by default one user's in one chat. */
    public Scene<S> scope(SceneScope value) {
        scope = value;
        return this;
    }

    /** Sets how long a session lasts after its last step; a day by default. */
    public Scene<S> expireAfter(Duration idleTime) {
        if (idleTime.isNegative() || idleTime.isZero()) {
            throw new SetupException(
                    "The sessions of scene " + name + " would expire at once.", "Give a positive time.");
        }
        lifetime = idleTime;
        return this;
    }

    /** Makes its steps take commands too, immediate ones aside. A step can hand one on with {@link Move#pass}. */
    public Scene<S> claimCommands() {
        claimsCommands = true;
        return this;
    }

    /** Makes its steps take the messages that report a payment too. */
    public Scene<S> claimPayments() {
        claimsPayments = true;
        return this;
    }

    /** This scene as it is now. */
    public Definition definition() {
        return new Definition(
                name, stateType, steps, everyStep, onEnter, onExpiry, scope, lifetime, claimsCommands, claimsPayments);
    }

    private UpdateHandler withState(Step<S> handler) {
        return context -> handler.handle(context, stateIn(context));
    }

    @SuppressWarnings("NullAway") // A scene that was entered without state gives its steps null.
    private S stateIn(UpdateContext context) {
        return context.sceneState(stateType).orElse(null);
    }
}

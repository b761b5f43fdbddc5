package dev.lifecycle.bot.handler;

import dev.lifecycle.SetupException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dialogue of named steps. A handler begins it by returning {@link Move#enter}; from then on new messages go to the
 * current step, except commands and payments. Each method changes this scene and returns it.
 *
 * @param <S> its state, which is stored as JSON; a record will do
 */
public final class Scene<S> {

    /** Handles a message in a step. */
    @FunctionalInterface
    public interface Step<S> {

        /** As {@link UpdateHandler#handle}. A result that is no {@link Move} stays at the step. */
        @Nullable
        Object handle(UpdateContext context, S state) throws Exception;
    }

    /** What a scene has been given, at one moment. Immutable. */
    public record Definition(
            String name,
            Class<?> stateType,
            List<Plugin.Binding> steps,
            SceneScope scope,
            Duration lifetime,
            boolean claimsCommands,
            boolean claimsPayments) {

        /** Takes a copy of the steps. */
        public Definition {
            steps = List.copyOf(steps);
        }
    }

    private final String name;
    private final Class<S> stateType;
    private final List<Plugin.Binding> steps = new ArrayList<>();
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

    /** Adds a step that a {@link Trigger#step} describes. */
    public Scene<S> step(Trigger step, Step<S> handler) {
        if (step.definition().kind() != Trigger.Kind.STEP) {
            throw new SetupException("Scene " + name + " was given " + step + " as a step.", "Use Trigger.step.");
        }
        steps.add(new Plugin.Binding(step.definition(), context -> handler.handle(context, stateIn(context))));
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
        return new Definition(name, stateType, steps, scope, lifetime, claimsCommands, claimsPayments);
    }

    @SuppressWarnings("NullAway") // A scene that was entered without state gives its steps null.
    private S stateIn(UpdateContext context) {
        return context.sceneState(stateType).orElse(null);
    }
}

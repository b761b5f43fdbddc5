package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.internal.SessionOwner;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.SceneRegistry;
import dev.lifecycle.bot.internal.routing.SceneStep;
import dev.lifecycle.bot.internal.routing.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Works out where a move takes a session, and throws if it cannot be made. */
record Moves(SceneRegistry scenes, StepTokens tokens) {

    private static final int LONGEST_HISTORY = 32;

    /** Where a move has taken the session. */
    record Destination(ActiveStep at, String stateJson) {}

    Destination enter(Move move, SessionOwner owner) {
        SceneRegistry.Entry entry = scenes.named(move.scene());
        if (entry == null) {
            throw new IllegalArgumentException("No scene is named '" + move.scene() + "'");
        }
        return to(entry, owner, move.step(), move.state(), null, List.of());
    }

    /**
     * Null if the move ends the session.
     *
     * @param skipping whether an entry action makes it. Going back to that step would only skip it again.
     */
    @Nullable
    Destination goOn(Move move, @Nullable ActiveStep from, boolean skipping) {
        if (move.kind() == Move.Kind.EXIT) {
            return null;
        }
        if (from == null) {
            throw new IllegalStateException("The handler wants to go on with a scene, but the user is in none");
        }
        Object state = move.state() == null ? from.state() : move.state();
        String step = from.step().name();
        List<String> history = new ArrayList<>(from.history());
        if (move.kind() == Move.Kind.BACK) {
            // A deploy may have removed a step.
            history.retainAll(from.entry().steps().keySet());
            step = history.isEmpty() ? step : history.remove(history.size() - 1);
        } else if (move.kind() == Move.Kind.NEXT && !move.step().equals(step)) {
            if (!skipping) {
                history.add(step);
            }
            if (history.size() > LONGEST_HISTORY) {
                history.remove(0);
            }
            step = move.step();
        }
        return to(
                from.entry(), from.owner(), step, state, move.kind() == Move.Kind.STAY ? from.visit() : null, history);
    }

    private Destination to(
            SceneRegistry.Entry entry,
            SessionOwner owner,
            String stepName,
            @Nullable Object state,
            @Nullable Visit continued,
            List<String> history) {
        Scene.Definition scene = entry.scene();
        SceneStep step = entry.steps().get(stepName);
        if (step == null) {
            throw new IllegalArgumentException("Scene %s has no step '%s'; it has %s"
                    .formatted(
                            scene.name(), stepName, new TreeSet<>(entry.steps().keySet())));
        }
        String key = SessionKeys.of(scene.scope(), owner);
        if (key == null) {
            throw new IllegalStateException(
                    "This update lacks the chat or sender that scene " + scene.name() + " goes by");
        }
        Visit visit = continued == null ? tokens.newVisit(scene.scope() != SceneScope.USER) : continued;
        return new Destination(
                new ActiveStep(key, owner, entry, step, state, visit, history, 0),
                SessionJson.writeState(state, scene));
    }
}

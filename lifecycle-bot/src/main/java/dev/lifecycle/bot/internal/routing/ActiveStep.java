package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.internal.SessionOwner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The step that a session is at, with the session's key and state.
 *
 * @param history the steps that {@code Move.back} returns to, the latest last
 * @param timerAtMillis when the session's expiry is due; 0 if it has no action to run then
 */
public record ActiveStep(
        String key,
        SessionOwner owner,
        SceneRegistry.Entry entry,
        SceneStep step,
        @Nullable Object state,
        Visit visit,
        List<String> history,
        long timerAtMillis) {}

package dev.lifecycle.bot.internal.routing;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the router whether an update belongs to a step of a scene. */
@FunctionalInterface
public interface StepFinder {

    /**
     * The step that the update's sender is at, if it takes the update. It may read the storage.
     *
     * @param orAnonymous whether an admin may answer the session of the chat's anonymous admins too
     */
    @Nullable
    ActiveStep claim(Predicate<ActiveStep> takes, boolean orAnonymous);
}
